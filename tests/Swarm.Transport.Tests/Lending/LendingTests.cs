using System.Collections.Concurrent;
using System.Net;
using System.Net.Sockets;
using System.Net.WebSockets;
using Grpc.Net.Client;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Bots.Hosting;

namespace Swarm.Transport.Tests.Lending;

/// <summary>A bot's sockets in a library's hands, alone and together with <c>Runtime.Call</c>.</summary>
[FixtureLifeCycle(LifeCycle.InstancePerTestCase), Parallelizable(ParallelScope.All)]
internal sealed class LendingTests : IAsyncDisposable
{
    private const int LatencyMs = 400;

    private readonly TcpListener _echo = new(IPAddress.Loopback, 0);
    private readonly TaskCompletionSource<(int Bytes, bool WasReset)> _served = new();
    private readonly Ears _heard = new();
    private readonly TlsFront _front;
    private ServiceProvider _services;
    private LendingBot _bot;

    public LendingTests()
    {
        Spawn(TimeProvider.System);
        _echo.Start();
        _front = new(EchoAddress);
        _ = Task.Run(Echo);
    }

    private BotConnection Connection => _bot.Connection;

    private Uri EchoAddress => new($"tcp://{_echo.LocalEndpoint}");

    [Test]
    public async Task A_round_trip_is_counted_and_delayed_once(
        [Values("stream", "relay", "stream to relay", "stream with TLS", "relay with TLS", "none")] string way, [Values] bool isInCall)
    {
        var time = await UseNapClock();
        await using var stream = await Open(way);
        await RoundTrip(stream, 1);
        _bot.Network.Latency = TimeSpan.FromMilliseconds(LatencyMs);
        var began = time.GetTimestamp();
        await time.NapThrough(isInCall ? _bot.Runtime.Call("echo", _ => RoundTrip(stream, 10)) : RoundTrip(stream, 10));

        var isSeen = way != "none";
        Assert.That(time.GetElapsedTime(began).TotalMilliseconds, Is.EqualTo(isSeen || isInCall ? LatencyMs : 0));
        Assert.That(_heard.Bytes, Is.EqualTo(isSeen ? (11L, 11L) : (0L, 0L)));
        Assert.That(_heard.Of(OperationKind.Connect), Has.Length.EqualTo(isSeen ? 1 : 0));
        Assert.That(_heard.Of(OperationKind.Call).Select(InjectedTrips), Is.EqualTo(isInCall ? [1] : Array.Empty<int>()));
    }

    [Test]
    public async Task Latency_delays_each_write_and_holds_none_back()
    {
        _bot.Network.Latency = TimeSpan.FromMilliseconds(LatencyMs);
        await using var stream = await Open("stream");
        var sent = Enumerable.Range(0, 200).Select(number => (byte)number).ToArray();
        foreach (var one in sent)
        {
            await stream.WriteAsync(new[] { one });
        }

        // One after the other, they would take longer than the test waits.
        var echoed = new byte[sent.Length];
        await stream.ReadExactlyAsync(echoed).AsTask().Soon();
        Assert.That(echoed, Is.EqualTo(sent));
    }

    [TestCase("stream")]
    [TestCase("relay")]
    [TestCase("stream with TLS")]
    [TestCase("relay with TLS")]
    public async Task What_a_library_writes_as_its_bot_ends_still_arrives(string way)
    {
        var stream = await Open(way);
        await RoundTrip(stream, 1);
        _bot.Network.Latency = TimeSpan.FromMinutes(10);
        await stream.WriteAsync(new byte[5]);
        await _bot.DisposeAsync().AsTask().Soon();

        Assert.That((await _served.Task.Soon()).Bytes, Is.EqualTo(6));
        await stream.DisposeAsync();
    }

    [TestCase("stream")]
    [TestCase("relay")]
    public async Task A_drop_resets_both_ends_and_the_pending_call_is_no_error(string way)
    {
        await using var stream = await Open(way);
        await RoundTrip(stream, 1);
        Task call = null;
        await _bot.Runtime.Do(() =>
        {
            call = _bot.Runtime.Call("wait", token => stream.ReadExactlyAsync(new byte[1], token).AsTask());
            _bot.Network.Drop();
        });

        await Assert.CatchAsync<IOException>(() => call.Soon());
        Assert.That(
            (_heard.Of(OperationKind.Call).Single().Outcome, (await _served.Task.Soon()).WasReset), Is.EqualTo((Outcome.Expected, true)));
    }

    [Test]
    public async Task A_library_that_has_begun_a_read_can_still_begin_a_write()
    {
        await using var stream = await Open("stream");
        var reading = Task.Factory.FromAsync(stream.BeginRead, stream.EndRead, new byte[1], 0, 1, null);
        await Task.Run(() => Task.Factory.FromAsync(stream.BeginWrite, stream.EndWrite, new byte[1], 0, 1, null)).Soon();

        Assert.That(await reading.Soon(), Is.EqualTo(1));
    }

    [Test]
    public async Task A_library_that_blocks_for_the_rest_of_a_message_when_its_start_has_come_gets_it_through_latency()
    {
        var time = await UseNapClock();
        await using var stream = await Open("stream");
        _bot.Network.Latency = TimeSpan.FromMilliseconds(LatencyMs);
        var (sent, echoed) = (Enumerable.Range(0, 10_000).Select(number => (byte)number).ToArray(), new byte[10_000]);
        var whole = Task.Factory.FromAsync(
            stream.BeginRead, read => stream.ReadExactly(echoed.AsSpan(stream.EndRead(read))), echoed, 0, 1, state: null);
        await stream.WriteAsync(sent);

        // On the pool, as a real timer is, where what awaits a piece may go on in the thread that delivers it.
        await Task.Run(() => time.NapThrough(whole)).Soon();

        Assert.That(echoed, Is.EqualTo(sent));
    }

    [Test]
    public async Task A_blocking_read_times_out_as_a_sockets_does_and_the_stream_goes_on([Values("stream", "stream with TLS")] string way)
    {
        await using var stream = await Open(way);
        stream.ReadTimeout = 1;
        var error = await Assert.ThrowsAsync<IOException>(() => Task.Run(stream.ReadByte).Soon());
        Assert.That((error.InnerException as SocketException)?.SocketErrorCode, Is.EqualTo(SocketError.TimedOut));

        stream.ReadTimeout = Timeout.Infinite;
        stream.WriteByte(7);
        Assert.That(await Task.Run(stream.ReadByte).Soon(), Is.EqualTo(7));
    }

    [Test]
    public async Task A_library_that_was_idle_during_a_drop_finds_its_connection_lost()
    {
        await using var stream = await Open("stream");
        await _bot.Runtime.Do(_bot.Network.Drop);

        await Assert.ThrowsAsync<IOException>(() => stream.WriteAsync(new byte[1]).AsTask());
        await Assert.ThrowsAsync<IOException>(() => stream.ReadAsync(new byte[1]).AsTask());
    }

    [Test]
    public async Task A_relay_is_one_address_for_each_server_and_closes_with_its_bot()
    {
        var local = await Connection.Relay(EchoAddress);
        Assert.That((local.IsLoopback, await Connection.Relay(EchoAddress)), Is.EqualTo((true, local)));
        var refusal = await Assert.ThrowsAsync<ArgumentException>(() => Connection.Relay(Backend.Address("ws")));
        Assert.That(refusal.Message, Does.Contain("tcp://127.0.0.1:"));

        await _bot.DisposeAsync();
        using var again = new TcpListener(IPAddress.Loopback, local.Port);
        Assert.That(again.Start, Throws.Nothing);
    }

    [TestCase(false, false, "GET /status/{id}")]
    [TestCase(true, false, "sdk/Get")]
    [TestCase(true, true, "sdk/Get")]
    public async Task A_request_on_the_lent_handler_is_one_call_with_one_latency(bool isInCall, bool isRelayed, string row)
    {
        var time = await UseNapClock();
        var server = Backend.Address("http");
        var port = isRelayed ? (await Connection.Relay(new($"tcp://{server.Authority}"))).Port : server.Port;
        new HttpClient(Connection.CreateHttpHandler()).Dispose();
        using var http = new HttpClient(Connection.CreateHttpHandler()) { BaseAddress = new($"http://127.0.0.1:{port}") };
        await http.GetAsync("/status/200");
        _bot.Network.Latency = TimeSpan.FromMilliseconds(LatencyMs);
        await time.NapThrough(
            isInCall ? _bot.Runtime.Call("sdk/Get", token => http.GetAsync("/status/200", token)) : http.GetAsync("/status/200"));

        Assert.That(
            _heard.Of(OperationKind.Call).Skip(1).Select(call => (call.Operation.Name, InjectedTrips(call))), Is.EqualTo([(row, 1)]));
        Assert.That(_heard.Of(OperationKind.Connect), Has.Length.EqualTo(1));
    }

    [TestCase(true, false, Outcome.Error)]
    [TestCase(false, false, Outcome.Error)]
    [TestCase(true, true, Outcome.Expected)]
    public async Task A_status_beneath_a_call_is_its_one_error_whatever_the_library_makes_of_it(bool throws, bool expects, Outcome outcome)
    {
        using var http = new HttpClient(Connection.CreateHttpHandler()) { BaseAddress = Backend.Address("http") };
        using var expected = _bot.ExpectErrors(expects ? [HttpStatusCode.Conflict] : Array.Empty<HttpStatusCode>());
        Task call = _bot.Runtime.Call("sdk/Buy", async token =>
            (await http.GetAsync("/status/409", token)).IsSuccessStatusCode || !throws ? 0 : throw new FormatException("sold out"));
        await call.Soon().ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);

        Assert.That(call.IsFaulted, Is.EqualTo(throws));
        Assert.That(
            _heard.Of(OperationKind.Call).Select(one => (one.Operation.Name, one.Outcome, one.ErrorCode)),
            Is.EqualTo([("sdk/Buy", outcome, "409")]));
    }

    [Test]
    public async Task A_librarys_grpc_channel_works_on_the_lent_handler_with_the_bots_TLS()
    {
        using var channel = GrpcChannel.ForAddress(Backend.Address("https"), new() { HttpHandler = Connection.CreateHttpHandler() });
        var client = new Probe.ProbeClient(channel);
        await _bot.Runtime.Call("probe/Unary", token => client.UnaryAsync(new(), cancellationToken: token).ResponseAsync).Soon();

        Assert.That(_heard.Of(OperationKind.Call).Single().Outcome, Is.EqualTo(Outcome.Ok));
        Assert.That(_heard.Bytes.Received, Is.Positive);
    }

    [TestCase(false)]
    [TestCase(true)]
    public async Task A_websocket_has_the_cookie_of_a_login_and_loses_no_greeting(bool isUpgradedByLibrary)
    {
        await using var server = await GreetingServer.Start();
        using var http = new HttpClient(Connection.CreateHttpHandler());
        await http.GetAsync($"http://{server.Authority}/login");
        var address = new Uri($"ws://{server.Authority}/ws");
        using var socket = isUpgradedByLibrary ? new ClientWebSocket() : await Connection.OpenWebSocket(address).Soon();
        await ((socket as ClientWebSocket)?.ConnectAsync(address, http, default) ?? Task.CompletedTask).Soon();

        var greeting = new byte[64];
        var length = (await socket.ReceiveAsync(greeting, default).Soon()).Count;
        Assert.That(System.Text.Encoding.UTF8.GetString(greeting, 0, length), Is.EqualTo("session=s1"));
        Assert.That(_heard.Bytes.Received, Is.AtLeast(length));
    }

    [Test]
    public async Task A_refused_upgrade_is_a_failed_connect()
    {
        await using var server = await GreetingServer.Start();
        var refusal = await Assert.CatchAsync<IOException>(() => Connection.OpenWebSocket(new($"ws://{server.Authority}/login")).Soon());

        Assert.That(refusal.Message, Does.Contain("HTTP 200"));
        Assert.That(_heard.Of(OperationKind.Connect).Single().Outcome, Is.EqualTo(Outcome.Error));
    }

    public async ValueTask DisposeAsync()
    {
        await _bot.DisposeAsync();
        await _services.DisposeAsync();
        _front.Dispose();
        _echo.Dispose();
    }

    private static async Task RoundTrip(Stream stream, int bytes)
    {
        await stream.WriteAsync(new byte[bytes]);
        await stream.ReadExactlyAsync(new byte[bytes]).AsTask().Soon();
    }

    private double InjectedTrips(Sample call) => _bot.Runtime.Time.GetElapsedTime(0, call.InjectedDelay).TotalMilliseconds / LatencyMs;

    private void Spawn(TimeProvider time)
    {
        _services = new ServiceCollection().AddSingleton(time).AddSwarmBots()
            .AddSwarmTransport(options => options.Tls.CertificateAuthorityFile = Backend.Certificates.AuthorityFile)
            .BuildServiceProvider();
        _bot = new BotHost(BotEnvironment.Of(_services), "test", _heard).Spawn<LendingBot>();
    }

    // On the real clock, a delay also holds the time for which its timer waited for a thread.
    private async Task<NapClock> UseNapClock()
    {
        await _bot.DisposeAsync();
        await _services.DisposeAsync();
        var time = new NapClock();
        Spawn(time);
        return time;
    }

    private async Task<Stream> Open(string way)
    {
        var server = way.EndsWith("TLS", StringComparison.Ordinal) ? _front.Address : EchoAddress;
        var address = way.Contains("relay", StringComparison.Ordinal) ? await Connection.Relay(server) : server;
        if (way.StartsWith("stream", StringComparison.Ordinal))
        {
            return await Connection.OpenStream(address).Soon();
        }

        var socket = new Socket(SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
        await socket.ConnectAsync(address.Host, address.Port);
        return new NetworkStream(socket, ownsSocket: true);
    }

    private async Task Echo()
    {
        using var client = await _echo.AcceptSocketAsync();
        var (buffer, total) = (new byte[1024], 0);
        client.NoDelay = true;
        try
        {
            while (await client.ReceiveAsync(buffer) is > 0 and var read)
            {
                total += read;
                await client.SendAsync(buffer.AsMemory(0, read));
            }

            _served.SetResult((total, false));
        }
        catch (SocketException)
        {
            _served.SetResult((total, true));
        }
    }

    private sealed class LendingBot(BotRuntime runtime, BotConnection connection) : BotClientBase(runtime)
    {
        public BotConnection Connection => connection;
    }

    private sealed class Ears : BotObserver
    {
        private readonly ConcurrentQueue<Sample> _samples = new();
        private readonly ConcurrentQueue<(long Sent, long Received)> _bytes = new();

        public (long Sent, long Received) Bytes => (_bytes.Sum(bytes => bytes.Sent), _bytes.Sum(bytes => bytes.Received));

        public Sample[] Of(OperationKind kind) => [.. _samples.Where(sample => sample.Operation.Kind == kind)];

        public override void OnFinished(BotContext bot, in Sample sample) => _samples.Enqueue(sample);

        public override void OnBytes(BotContext bot, Operation operation, long sent, long received) => _bytes.Enqueue((sent, received));
    }
}
