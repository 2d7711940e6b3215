namespace Swarm.Transport.Tests.NativeGrpc;

public sealed class NativeConnectionTests
{
    private const string Preface = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
    private const string Settings = "\0\0\u0006\u0004\0\0\0\0\0\0\u0003\0\0\0\u0007";
    private const string GoAway = "\0\0\u0008\u0007\0\0\0\0\0\0\0\0\0\0\0\0\0";

    [Test]
    public async Task Connect_ends_with_the_servers_settings_and_sends_no_request()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address("grpc", ""));
        var connected = bot.Connection.Connect();
        await ReadPreface(peer);
        Assert.That(connected.IsCompleted, Is.False);

        await peer.Write(Settings);
        await connected.Soon();
        var types = await FramesUntilAcknowledgement(peer);
        await bot.Connection.Disconnect().Soon();

        Assert.That(types, Is.SubsetOf(new[] { 4, 8, 4 }), "its own settings, a window, and the acknowledgement");
        Assert.That(await peer.Stream.ReadAsync(new byte[1]).AsTask().Soon(), Is.Zero);
    }

    [TestCase("HTTP/1.1 400 Bad Request\r\n\r\n", "the server does not speak HTTP/2. Check the scheme and the port")]
    [TestCase("", "before it spoke HTTP/2. Check the scheme and the port")]
    public async Task Connect_fails_at_a_server_that_speaks_no_HTTP2(string answer, string cause)
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address("grpc", ""));
        var connected = bot.Connection.Connect();
        await ReadPreface(peer);

        await peer.Write(answer);
        peer.Stream.Socket.Shutdown(System.Net.Sockets.SocketShutdown.Send);

        Assert.That((await connected.Failure()).Message, Does.StartWith("Cannot connect").And.EndWith(cause));
        Assert.That(bot.Disconnects, Is.Empty);
    }

    [Test]
    public async Task Connect_fails_at_a_real_port_for_HTTP1([Values] bool shares)
    {
        await using var bot = new TestBot(
            new Uri($"grpc://{Backend.Address("http").Authority}"), options => options.ShareGrpcConnections = shares);
        Assert.That((await bot.Connection.Connect().Failure()).Message, Does.Contain("HTTP/2"));
    }

    [Test]
    public async Task An_idle_bot_notices_a_server_that_dies_and_takes_a_GOAWAY_for_no_drop([Values] bool saysGoAway)
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address("grpc", ""));
        var connected = bot.Connection.Connect();
        await ReadPreface(peer);
        await peer.Write(Settings);
        await connected.Soon();
        await FramesUntilAcknowledgement(peer);

        if (saysGoAway)
        {
            await peer.Write(GoAway);
            await peer.Stream.CopyToAsync(Stream.Null).Soon();
            _ = bot.Call();
            await ReadPreface(peer);
            Assert.That((bot.Connection.IsConnected, bot.Disconnects.Count), Is.EqualTo((true, 0)));
        }
        else
        {
            await peer.Stream.DisposeAsync();
            await Waiting.Until(() => !bot.Disconnects.IsEmpty);
            Assert.That(bot.Disconnects.Single().Message, Does.EndWith("the peer closed the connection"));
            Assert.That(bot.Connection.IsConnected, Is.False);
        }
    }

    [Test]
    public async Task Idle_bots_on_a_shared_socket_all_notice_its_end_and_can_connect_again()
    {
        using var peer = new ScriptedPeer();
        await using var first = new TestBot(peer.Address("grpc", ""), options => options.ShareGrpcConnections = true);
        await using var second = first.Sibling();
        for (var life = 1; life <= 2; life++)
        {
            var connected = Task.WhenAll(first.Connection.Connect(), second.Connection.Connect());
            await ReadPreface(peer);
            Assert.That(connected.IsCompleted, Is.False);
            await peer.Write(Settings);
            await connected.Soon();
            await FramesUntilAcknowledgement(peer);

            await peer.Stream.DisposeAsync();

            await Waiting.Until(() => first.Disconnects.Count == life && second.Disconnects.Count == life);
        }

        Assert.That(first.Disconnects.Concat(second.Disconnects).Select(drop => drop.Message), Is.All.EndsWith("closed the connection"));
    }

    [Test]
    public async Task An_idle_bot_pings_once_the_interval_is_set()
    {
        await using var bot = new TestBot("grpc", options =>
            (options.KeepAliveInterval, options.KeepAliveTimeout) = (TimeSpan.FromSeconds(1), TimeSpan.FromSeconds(1)));
        await bot.Connection.Connect().Soon();

        bot.Network.BlackHole();

        await Waiting.Until(() => !bot.Disconnects.IsEmpty);
        Assert.That(bot.Disconnects.Single().Message, Does.Contain("did not answer a keep-alive ping"));
    }

    [Test]
    public async Task A_grpc_status_beats_the_HTTP_status([Values("StatusInHeaders", "StatusInTrailers")] string name)
    {
        await using var bot = new TestBot("grpc");
        var invoker = bot.Connection.Invoker;

        RpcException[] errors =
        [
            await invoker.AsyncUnaryCall(RawGrpc.Method(MethodType.Unary, name), null, default, []).ResponseAsync.Failure(),
            await invoker.AsyncServerStreamingCall(RawGrpc.Method(MethodType.ServerStreaming, name), null, default, [])
                .ResponseHeadersAsync.Failure(),
        ];

        Assert.That(errors.Select(error => error.StatusCode), Is.All.EqualTo(StatusCode.ResourceExhausted));
    }

    [TestCase("user-agent", null, "Swarm/")]
    [TestCase("user-agent", "Game/7", "Game/7")]
    [TestCase("host", "game.test", "game.test")]
    public async Task A_call_names_its_client_and_its_host(string header, string? configured, string seen)
    {
        await using var bot = new TestBot("grpc", options => options.Headers[configured is null ? "x-other" : header] = configured ?? "");
        Assert.That((await bot.Call(new() { Act = Act.TellHeader, Text = header })).Text, Does.StartWith(seen));
    }

    private static async Task ReadPreface(ScriptedPeer peer)
    {
        var preface = new byte[Preface.Length];
        await (await peer.Accept()).ReadExactlyAsync(preface).AsTask().Soon();
        Assert.That(System.Text.Encoding.ASCII.GetString(preface), Is.EqualTo(Preface));
    }

    /// <summary>The types of the client's frames, up to the one that acknowledges the server's settings.</summary>
    private static async Task<List<int>> FramesUntilAcknowledgement(ScriptedPeer peer)
    {
        var (types, header) = (new List<int>(), new byte[9]);
        while (header is not [_, _, _, 4, 1, ..])
        {
            await peer.Stream.ReadExactlyAsync(header).AsTask().Soon();
            await peer.Stream.ReadExactlyAsync(new byte[header[2]]).AsTask().Soon();
            types.Add(header[3]);
        }

        return types;
    }
}
