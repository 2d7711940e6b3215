using Microsoft.Extensions.Time.Testing;

namespace Swarm.Transport.Tests.Connections;

public sealed class ConnectTests
{
    private static readonly string[] TlsSchemes = ["wss", "tcps", "grpcs"];

    [Test]
    public async Task Waiting_for_a_turn_is_not_connect_time()
    {
        var time = new FakeTimeProvider();
        using var peer = new ScriptedPeer();
        await using var stuck = new TestBot(peer.Address(), options => options.MaxConcurrentConnects = 1, time);
        await using var queued = stuck.Sibling();
        var first = stuck.Connection.Connect();
        await peer.Accept();
        var second = queued.Connection.To(Backend.Address("ws")).Connect();

        time.Advance(TimeSpan.FromSeconds(15));
        await second.Soon();

        Assert.That((await first.Failure()).Message, Does.EndWith("no answer within 15 s"));
        Assert.That(stuck.Samples.Single().Outcome, Is.EqualTo(Outcome.Timeout));
        Assert.That(queued.Samples.Single().Start, Is.EqualTo(time.GetTimestamp()));
    }

    [Test]
    public async Task A_bot_that_ends_while_it_connects_leaves_nothing_pending()
    {
        using var peer = new ScriptedPeer();
        var bot = new TestBot(peer.Address());
        var call = bot.Call();
        await peer.Accept();

        await bot.DisposeAsync();

        Assert.That((await call.Failure()).StatusCode, Is.EqualTo(StatusCode.Cancelled));
        Assert.That(bot.Samples.Select(sample => sample.Outcome), Has.Exactly(2).EqualTo(Outcome.CutOff));
    }

    [Test]
    public async Task The_handshake_carries_the_query_the_headers_and_the_subprotocol()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(
            peer.Address(rest: "/ws?v=2"), options => (options.Headers["X-Key"], options.SubProtocol) = ("k", "game.v1"));
        (bot.Connection.Token, bot.Connection.HandshakeHeaders["X-Device"]) = ("t", "d");

        var connected = bot.Connection.Connect();
        using var socket = await peer.Upgrade("Sec-WebSocket-Protocol: game.v1\r\n");
        await connected.Soon();

        Assert.That(peer.Request, Is.SupersetOf(
            new[] { "GET /ws?v=2 HTTP/1.1", "X-Key: k", "X-Device: d", "Authorization: Bearer t", "Sec-WebSocket-Protocol: game.v1" }));
    }

    [Test]
    public async Task A_token_cannot_add_a_header()
    {
        await using var bot = new TestBot("ws");
        Assert.That(() => bot.Connection.Token = "t\r\nX-Admin: 1", Throws.ArgumentException);
    }

    [TestCase(403, "Forbidden")]
    [TestCase(400, "Bad Request. Check the path and the query of the address")]
    public async Task A_refused_upgrade_shows_its_status(int status, string rest)
    {
        await using var bot = new TestBot(new Uri(Backend.Address("ws"), $"/status/{status}"));
        Assert.That((await bot.Call().Failure()).Message, Does.EndWith($"the server refused the upgrade with HTTP {status} {rest}"));
    }

    [TestCaseSource(nameof(TlsSchemes))]
    public async Task TLS_trusts_the_named_authority_or_anything_when_insecure_and_nothing_else(string scheme)
    {
        await using var trusting = new TestBot(scheme);
        await using var insecure =
            new TestBot(scheme, options => (options.Tls.CertificateAuthorityFile, options.Tls.Insecure) = (null, true));
        await using var wary = new TestBot(scheme, options => options.Tls.CertificateAuthorityFile = null);

        await Task.WhenAll(trusting.Call(), insecure.Call());
        Assert.That((await wary.Call().Failure()).Message, Does.Contain("bad certificate (PartialChain)"));
    }

    [Test]
    public async Task A_certificate_for_another_name_is_refused()
    {
        await using var bot = new TestBot(new UriBuilder(Backend.Address("wss")) { Host = "localhost" }.Uri);
        Assert.That((await bot.Call().Failure()).Message, Does.Contain("bad certificate (RemoteCertificateNameMismatch)"));
    }

    [Test]
    public async Task A_server_that_wants_a_client_certificate_gets_it()
    {
        var files = Backend.Certificates;
        await using var without = new TestBot("mutual");
        await using var with = new TestBot("mutual", options =>
            (options.Tls.ClientCertificateFile, options.Tls.ClientKeyFile) = (files.ClientFile, files.ClientKeyFile));

        await with.Call();
        Assert.That((await without.Call().Failure()).StatusCode, Is.EqualTo(StatusCode.Unavailable));
    }

    [Test]
    public async Task A_native_reply_over_the_limit_or_from_no_gRPC_server_fails_only_its_call()
    {
        await using var bot = new TestBot("grpc", options => options.MaxFrameBytes = 100);
        var bytes = new Marshaller<byte[]>(message => message, message => message);
        var method = new Method<byte[], byte[]>(MethodType.Unary, "status", "503", bytes, bytes);
        var proxied = bot.Connection.Invoker.AsyncUnaryCall(method, null, default, []);

        Assert.That((await proxied.ResponseAsync.Failure()).Message, Does.EndWith("Unavailable: The answer is HTTP 503, and not gRPC"));
        Assert.That((await bot.Call(new() { Sizes = { 100 } }).Failure()).StatusCode, Is.EqualTo(StatusCode.ResourceExhausted));
        Assert.That((await bot.Call(new() { Sizes = { 98 } })).Body, Has.Length.EqualTo(98));
    }

    [TestCase(false, 2)]
    [TestCase(true, 1)]
    public async Task Native_connections_are_shared_only_when_asked(bool share, int connections)
    {
        await using var first = new TestBot("grpc", options => options.ShareGrpcConnections = share);
        await using var second = first.Sibling();

        Answer[] peers = [await first.Call(new() { Act = Act.TellPeer }), await second.Call(new() { Act = Act.TellPeer })];
        await Task.WhenAll(Enumerable.Range(0, 110).Select(_ => first.Subscribe()));

        Assert.That(peers.Distinct().Count(), Is.EqualTo(connections));
        Assert.That(second.Of(OperationKind.Connect), Has.Length.EqualTo(connections - 1));
        await second.Call();
    }

    [Test]
    public async Task Keep_alive_notices_a_silent_peer([Values("ws", "grpc")] string scheme)
    {
        await using var bot = new TestBot(scheme, options =>
            (options.KeepAliveInterval, options.KeepAliveTimeout) = (TimeSpan.FromMilliseconds(200), TimeSpan.FromSeconds(3)));
        var stream = await bot.Subscribe();

        bot.Network.BlackHole();

        Assert.That((await stream.MoveNext().Failure()).Message, Does.EndWith("the peer did not answer a keep-alive ping"));
    }

    [Test]
    public async Task A_call_does_not_time_out_while_its_connect_waits_for_a_turn([Values("ws", "grpc", "http")] string scheme)
    {
        var time = new FakeTimeProvider();
        using var peer = new ScriptedPeer();
        await using var stuck = new TestBot(
            peer.Address(), options => (options.MaxConcurrentConnects, options.CallTimeout) = (1, TimeSpan.FromSeconds(1)), time);
        await using var queued = stuck.Sibling();
        var first = stuck.Connection.Connect();
        await peer.Accept();
        var other = queued.Connection.To(Backend.Address(scheme));
        Task call = scheme == "http" ? other.Http.GetAsync("/") : new Probe.ProbeClient(other).UnaryAsync(new()).ResponseAsync;

        await queued.AskedForConnect.Task.Soon();
        time.Advance(TimeSpan.FromSeconds(10));
        await stuck.Connection.Disconnect();
        await first.Failure();
        await call.Soon();

        Assert.That((queued.Calls.Single().Outcome, queued.Calls.Single().Start), Is.EqualTo((Outcome.Ok, time.GetTimestamp())));
    }

    [TestCase(false, false, true)]
    [TestCase(true, false, false)]
    [TestCase(true, true, true)]
    public async Task The_default_cap_on_connects_ends_when_the_clock_starts(bool isOnTheClock, bool capIsSet, bool waits)
    {
        const int Cap = 100;
        var (dialled, never) = (0, new TaskCompletionSource<IFrameCarrier>());
        await using var bot = new TestBot(new Uri("silent://server"), options =>
        {
            options.Carriers["silent"] = (_, _) =>
            {
                Interlocked.Increment(ref dialled);
                return never.Task;
            };
            if (capIsSet)
            {
                options.MaxConcurrentConnects = Cap;
            }
        });
        bot.IsOnTheClock = isOnTheClock;
        Task[] first = [.. Enumerable.Range(0, Cap).Select(number => bot.Connection.To(new Uri($"silent://s{number}")).Connect())];
        await Waiting.Until(() => dialled == Cap);
        await using var late = bot.Sibling();
        late.IsOnTheClock = isOnTheClock;

        var last = late.Connection.Connect();
        await late.AskedForConnect.Task.Soon();
        await Waiting.Until(() => waits || dialled > Cap);
        await late.Connection.Disconnect();

        await last.Failure();
        Assert.That(late.Of(OperationKind.Connect), Has.Length.EqualTo(waits ? 0 : 1));
        Assert.That(first, Has.None.Matches<Task>(connect => connect.IsCompleted));
    }

    [Test]
    public async Task Configured_headers_reach_an_address_from_a_reply_only_on_a_targets_server(
        [Values("ws", "grpc", "http")] string scheme, [Values] bool isTarget)
    {
        await using var bot = new TestBot(isTarget ? scheme : "wss", options => options.Headers["X-Key"] = "secret");
        var other = bot.Connection.To(Backend.Address(scheme));

        var seen = scheme == "http"
            ? await other.Http.GetStringAsync("/header/x-key")
            : (await new Probe.ProbeClient(other).UnaryAsync(new() { Act = Act.TellHeader, Text = "x-key" })).Text;

        Assert.That(seen, Is.EqualTo(isTarget ? "secret" : ""));
    }

    [Test]
    public async Task A_token_that_a_refusal_or_a_close_repeats_is_hidden([Values("upgrade", "close", "rest")] string place)
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address());
        var token = bot.Connection.Token = "hush" + new string('x', 110);
        Task call = place == "rest" ? bot.Http.GetAsync("/") : bot.Call();
        if (place == "close")
        {
            await peer.Upgrade(after: $"\u0088{(char)(token.Length + 2)}\u0003\u00F0{token}");
        }
        else
        {
            await peer.Accept();
            await peer.ReadRequest();
            await peer.Write($"HTTP/1.1 401 Bad {token}\r\nContent-Length: 0\r\n\r\n");
        }

        await call.Soon().ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);

        var errors = bot.Samples.Select(sample => sample.Error).Concat(bot.Disconnects).OfType<Exception>().Select(error => $"{error}");
        Assert.That(errors, Is.Not.Empty.And.All.Contains("***").And.None.Contains("hush"));
    }

    [Test]
    public async Task A_native_server_that_says_GOAWAY_is_dialled_again_and_nothing_fails()
    {
        await using var bot = new TestBot("grpc");
        var first = await bot.Call(new() { Act = Act.TellPeer, Text = ProbeService.GoAway });
        using var limit = new CancellationTokenSource(TimeSpan.FromSeconds(30));
        do
        {
            await Task.Delay(50, limit.Token);
        }
        while (first.Equals(await bot.Call(new() { Act = Act.TellPeer })));

        Assert.That((bot.Of(OperationKind.Connect).Length, bot.Disconnects.Count), Is.EqualTo((2, 0)));
    }

    [Test]
    public async Task A_native_stream_that_is_reset_is_told_from_a_drop()
    {
        await using var bot = new TestBot("grpc");

        var error = await bot.Call(new() { Text = ProbeService.Reset }).Failure();
        await bot.Call();

        Assert.That(Errors.Causes.IsStreamReset(error), Is.True);
    }

    [Test]
    public async Task Learnt_REST_endpoints_make_room_once_they_are_disconnected()
    {
        await using var bot = new TestBot("http");
        var others = Enumerable.Range(0, 256).Select(match => bot.Connection.To(new Uri(Backend.Address("http"), $"/{match}"))).ToArray();
        await others[0].Http.GetStringAsync("/");
        Assert.That(() => bot.Connection.To(Backend.Address("http")), Throws.InvalidOperationException);

        await others[0].Disconnect();

        Assert.That(await bot.Connection.To(Backend.Address("http")).Http.GetStringAsync("/"), Is.EqualTo("ok"));
    }
}
