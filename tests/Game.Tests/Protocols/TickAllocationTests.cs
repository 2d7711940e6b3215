using System.Buffers;
using System.Net;
using System.Net.Sockets;

namespace Game.Tests.Protocols;

/// <summary>Counts the whole process during a real run, so the echo server and the codec allocate nothing.</summary>
[NonParallelizable]
public sealed class TickAllocationTests
{
    private const int Bots = 20;
    private const int EchoesPerRound = 2 * Bots;
    private const int MaxRounds = 3000;

    [Test, Platform("Linux")]
    public async Task A_tick_its_send_and_the_tracked_echo_allocate_nothing()
    {
        using var server = new Socket(AddressFamily.InterNetwork, SocketType.Dgram, ProtocolType.Udp);
        server.Bind(new IPEndPoint(IPAddress.Loopback, 0));
        new Thread(() => Echo(server)) { IsBackground = true }.Start();

        var report = await RunReport.Of(folder => new SwarmApp().AddScenario<CountBytes>()
            .Run("run", nameof(CountBytes), "-i", "1", "--target", $"udp://{server.LocalEndPoint}", "--out", folder));

        Assert.That(report.Iterations.Passed, Is.EqualTo(1), string.Join(' ', report.Reasons));
    }

    private static void Echo(Socket server)
    {
        var (buffer, sender) = (new byte[1], new SocketAddress(AddressFamily.InterNetwork));
        try
        {
            while (server.ReceiveFrom(buffer, SocketFlags.None, sender) > 0)
            {
                server.SendTo(buffer, SocketFlags.None, sender);
            }
        }
        catch (Exception error) when (error is SocketException or ObjectDisposedException)
        {
            // The test has closed it.
        }
    }

    internal sealed record Number(byte Value);

    internal sealed class NumberCodec : MessageCodec<Number, Number>
    {
        public static readonly Number[] All = [.. Enumerable.Range(0, 256).Select(value => new Number((byte)value))];

        public override void Encode(Number message, IBufferWriter<byte> output) => output.Write([message.Value]);

        public override Number Decode(ReadOnlyMemory<byte> frame) => All[frame.Span[0]];
    }

    internal sealed class Player(BotRuntime runtime, BotConnection connection) : BotClientBase(runtime)
    {
        public Task<MessageConnection<Number, Number>> Open() => connection.Open(new NumberCodec());
    }

    internal sealed class CountBytes : ScenarioBase
    {
        // The least of many short rounds, since warming up, the run's own watching of the process and the test runner only ever add.
        public override async Task Run(ISwarmAgent swarm)
        {
            var (done, echoes, before, least) = (new TaskCompletionSource(), 0, 0L, long.MaxValue);
            void CountEcho(Number number)
            {
                if (++echoes % EchoesPerRound == 0)
                {
                    var now = GC.GetTotalAllocatedBytes(precise: true);
                    (least, before) = (Math.Min(least, now - before), now);
                    _ = (least == 0 || echoes == MaxRounds * EchoesPerRound) && done.TrySetResult();
                }
            }

            for (var bot = 0; bot < Bots; bot++)
            {
                var player = Spawn<Player>();
                var echo = await player.Open();
                echo.Messages.TrackSequence(number => number.Value);
                echo.Messages.Listen(CountEcho);
                player.Runtime.Tick(500, tick => echo.Send(NumberCodec.All[(byte)tick]));
            }

            await done.Task;
            Assert.That(least, Is.Zero);
        }
    }
}
