using System.Diagnostics.CodeAnalysis;
using System.Net.Security;
using System.Net.Sockets;
using System.Security.Authentication;
using Microsoft.Extensions.Time.Testing;
using Swarm.Transport.Streams;

namespace Swarm.Transport.Tests.Streams;

public sealed class ClosingTests
{
    [Test]
    public async Task A_bot_closes_its_connection_in_order_and_a_drop_resets_it([Values] bool drops)
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address("http", "/"));
        var response = bot.Http.GetAsync("/");
        await peer.Accept();
        await peer.ReadRequest();
        await peer.Write("HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n");
        await response.Soon();

        // A second request leaves a read pending, which would make the runtime reset the socket.
        _ = bot.Http.GetAsync("/");
        await peer.ReadRequest();
        await (drops ? Task.Run(bot.Network.Drop) : bot.Connection.Disconnect());

        var end = peer.Stream.Socket.ReceiveAsync(new byte[1]).Soon();
        await Assert.ThatAsync(() => end, drops ? Throws.TypeOf<SocketException>() : Is.Zero);
    }

    [Test]
    [SuppressMessage("Security", "CA5398", Justification = "The test reads the records of this version.")]
    public async Task TLS_ends_with_its_alert([Values("https", "wss", "grpcs", "tcps")] string scheme)
    {
        const byte Alert = 21;
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address(scheme, scheme == "https" ? "/" : ""));
        _ = scheme == "https" ? bot.Http.GetAsync("/") : bot.Connection.Connect();
        await using var tls = new SslStream(await peer.Accept());

        // Version 1.2 leaves the type of each record in the clear.
        await tls.AuthenticateAsServerAsync(new SslServerAuthenticationOptions
        {
            ServerCertificate = Backend.Certificates.Server,
            EnabledSslProtocols = SslProtocols.Tls12,
            ApplicationProtocols = [SslApplicationProtocol.Http2],
        }).Soon();
        await (scheme == "tcps" ? bot.Connection.Connect().Soon() : tls.ReadAsync(new byte[4096]).AsTask().Soon());
        var leaving = bot.Connection.Disconnect();

        var (header, last) = (new byte[5], 0);
        while (await peer.Stream.ReadAtLeastAsync(header, header.Length, throwOnEndOfStream: false).AsTask().Soon() > 0)
        {
            await peer.Stream.ReadExactlyAsync(new byte[(header[3] << 8) | header[4]]).AsTask().Soon();
            last = header[0];
        }

        peer.Dispose();
        await leaving.Soon();
        Assert.That(last, Is.EqualTo(Alert));
    }

    [Test]
    public void Closes_are_orderly_until_a_third_of_the_ports_wait_and_again_once_those_are_free()
    {
        var time = new FakeTimeProvider();
        var budget = new PortBudget(ports: 150, countTaken: () => 0, time);

        Assert.That(Enumerable.Range(0, 200).Count(_ => budget.TryCloseInOrder()), Is.EqualTo(50));
        time.Advance(TimeSpan.FromMinutes(2));
        Assert.That(budget.TryCloseInOrder(), Is.True);
    }

    [TestCase(49, true)]
    [TestCase(50, false)]
    public void The_ports_of_other_processes_count_too(int taken, bool isOrderly) =>
        Assert.That(new PortBudget(ports: 150, () => taken, new FakeTimeProvider()).TryCloseInOrder(), Is.EqualTo(isOrderly));
}
