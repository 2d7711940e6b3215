using System.Net.WebSockets;

namespace Swarm.Transport.Tests.Lending;

[FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
internal sealed class LentWebSocketTests : IDisposable
{
    private readonly ScriptedPeer _peer = new();

    [Test]
    public async Task It_carries_large_messages_over_TLS([Values("wss", "https")] string scheme, [Values(0, 4)] int ms)
    {
        using var front = new TlsFront(_peer.Address());
        await using var bot = new TestBot(front.Address);
        var opening = bot.Connection.OpenWebSocket(new UriBuilder(front.Address) { Scheme = scheme }.Uri);
        using var server = await _peer.Upgrade();
        using var client = await opening.Soon();
        if (ms > 0)
        {
            bot.Network.Latency = TimeSpan.FromMilliseconds(ms);
        }

        var sent = Enumerable.Range(0, 50_000).Select(number => (byte)(number % 251)).ToArray();
        Assert.That(await Pass(client, server, await Pass(server, client, sent)), Is.EqualTo(sent).AsCollection);
        Assert.That(bot.Of(OperationKind.Connect).Single().Outcome, Is.EqualTo(Outcome.Ok));
    }

    [Test]
    public async Task A_certificate_that_is_not_trusted_is_a_failed_connect()
    {
        using var front = new TlsFront(_peer.Address());
        await using var bot = new TestBot(front.Address, options => options.Tls.CertificateAuthorityFile = null);
        var refusal = await Assert.CatchAsync<IOException>(() => bot.Connection.OpenWebSocket(front.Address).Soon());

        Assert.That(refusal.Message, Does.Contain("certificate"));
        Assert.That(bot.Of(OperationKind.Connect).Single().Outcome, Is.EqualTo(Outcome.Error));
    }

    [Test]
    public async Task It_is_kept_alive_with_pongs_so_a_library_that_is_not_reading_is_not_cut_off()
    {
        await using var bot = new TestBot(_peer.Address(), options => options.KeepAliveInterval = TimeSpan.FromMilliseconds(20));
        var opening = bot.Connection.OpenWebSocket(_peer.Address());
        using var server = await _peer.Upgrade();
        using var client = await opening.Soon();

        var header = new byte[1];
        await _peer.Stream.ReadExactlyAsync(header).AsTask().Soon();
        Assert.That(header[0], Is.EqualTo(0x8A));
    }

    public void Dispose() => _peer.Dispose();

    private static async Task<byte[]> Pass(WebSocket from, WebSocket to, byte[] message)
    {
        using var received = new MemoryStream();
        await using var reading = WebSocketStream.CreateReadableMessageStream(to);
        await Task.WhenAll(from.SendAsync(message, WebSocketMessageType.Binary, true, default), reading.CopyToAsync(received)).Soon();
        return received.ToArray();
    }
}
