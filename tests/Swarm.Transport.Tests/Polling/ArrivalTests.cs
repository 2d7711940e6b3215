using System.Diagnostics;
using Swarm.Transport.Polling;
using Swarm.Transport.Tests.Messages;

namespace Swarm.Transport.Tests.Polling;

internal sealed class ArrivalTests
{
    [Test]
    public async Task A_call_ends_when_its_reply_reached_the_machine_and_not_when_a_thread_got_to_it(
        [Values("ws", "tcp", "udp")] string scheme)
    {
        Assume.That(Linux.IsSupported && !BackendFixture.UsesPortableSockets);
        using var peer = new WordPeer(scheme);
        await using var bot = new TestBot(peer.Address);
        using var codec = new HoldingCodec();
        var room = await peer.Accept(bot, codec);

        // The kernel starts stamping a moment after the first socket of the machine asks for it.
        await Poll.UntilAsync(async () =>
        {
            var call = room.Request("ask", answer => answer == "yes");
            await peer.Hear();
            await peer.Say("noise holds the reader");
            Assert.That(await codec.Entered.WaitAsync(TimeSpan.FromSeconds(30)));

            var sent = Stopwatch.GetTimestamp();
            await peer.Say("yes");
            var released = Stopwatch.GetTimestamp();
            codec.Released.Release();
            await call.Soon();

            Assert.That(bot.Calls[^1].End, Is.GreaterThanOrEqualTo(sent));
            return bot.Calls[^1].End <= released ? call : null;
        });
    }

    private sealed class HoldingCodec : WordCodec, IDisposable
    {
        public SemaphoreSlim Entered { get; } = new(0);

        public SemaphoreSlim Released { get; } = new(0);

        public override string Decode(ReadOnlyMemory<byte> frame)
        {
            if (!frame.Span.StartsWith("noise"u8))
            {
                return base.Decode(frame);
            }

            Entered.Release();
            Released.Wait(TimeSpan.FromSeconds(30));
            return null;
        }

        public void Dispose()
        {
            Entered.Dispose();
            Released.Dispose();
        }
    }
}
