using System.Net.WebSockets;
using Grpc.Core;
using Grpc.Core.Interceptors;
using Swarm.Abstractions;
using Swarm.Transport.Configuration;
using Swarm.Transport.Connections;
using Swarm.Transport.Cookies;
using Swarm.Transport.Errors;
using Swarm.Transport.Frames;
using Swarm.Transport.Hosting;
using Swarm.Transport.Http;
using Swarm.Transport.Lending;
using Swarm.Transport.Messages;
using Swarm.Transport.NativeGrpc;
using Swarm.Transport.Sessions;

namespace Swarm;

/// <summary>
/// One bot's way to one endpoint, and a gRPC channel for any generated client. The first call connects. After a drop or a
/// <see cref="Disconnect"/>, calls fail until <see cref="Connect"/> is called; clients and <c>Listen</c> handlers stay valid.
/// </summary>
public sealed class BotConnection : ChannelBase, IInterruptible, IAsyncDisposable, IDisposable
{
    private const string HttpTargetName = "http";
    private static readonly TimeSpan DefaultDropWait = TimeSpan.FromSeconds(10);

    private readonly Lock _gate = new();
    private readonly BotWire _bot;
    private readonly TransportRuntime _runtime;
    private readonly SharedChannels _shared;
    private readonly BotConnection? _main;
    private readonly Endpoint? _endpoint;
    private Dictionary<string, string>? _handshakeHeaders;
    private OtherConnections? _others;
    private volatile Session? _session;
    private BotHttpHandler? _httpHandler;
    private HttpClient? _http;
    private CookieJar? _cookies;
    private LentSockets? _lent;
    private bool _hasOpenedBefore;
    private bool _hasLeft;
    private bool _disposed;

    internal BotConnection(BotWire bot, TransportRuntime runtime, SharedChannels shared)
        : this(bot, runtime, shared, runtime.Default, null)
    {
        bot.Register(this);
        bot.Dropping += Cut;
    }

    private BotConnection(BotWire bot, TransportRuntime runtime, SharedChannels shared, Endpoint? endpoint, BotConnection? main)
        : base(endpoint?.Text ?? "")
    {
        (_bot, _runtime, _shared, _endpoint, _main) = (bot, runtime, shared, endpoint, main);
        Invoker = new BotCallInvoker(this);
        if (runtime.Options.Interceptors.Count > 0)
        {
            Invoker = Invoker.Intercept([.. runtime.Options.Interceptors]);
        }
    }

    /// <summary>
    /// Sent as <c>authorization: Bearer TOKEN</c> with each call and handshake from now on. Another endpoint of the bot uses the
    /// main connection's token while its own is null.
    /// </summary>
    public string? Token
    {
        get => field ?? _main?.Token;
        set
        {
            field = value is null || OptionProblems.IsHeaderValue(value)
                ? value
                : throw new ArgumentException("A token must be printable ASCII on one line.", nameof(value));
            _bot.RememberSecret(value);
        }
    }

    /// <summary>Headers for this bot's next WebSocket handshake, on top of <see cref="TransportOptions.Headers"/>.</summary>
    public IDictionary<string, string> HandshakeHeaders => _handshakeHeaders ??= new(StringComparer.OrdinalIgnoreCase);

    /// <summary>Makes the gRPC calls of this endpoint.</summary>
    public CallInvoker Invoker { get; }

    /// <summary>
    /// Makes REST calls, with this bot's own cookies. Its base address is a REST endpoint itself, else the endpoint named <c>http</c>,
    /// else the host and port of a WebSocket endpoint.
    /// </summary>
    public HttpClient Http => _http ?? CreateHttp();

    /// <summary>Whether the gRPC, frame or message connection is open now.</summary>
    public bool IsConnected => _session is { HasOpened: true, HasEnded: false };

    /// <summary>Whether it has dropped or been disconnected, and is not in use again.</summary>
    internal bool IsSpent => (_session?.HasEnded ?? _hasLeft) && _httpHandler is not { IsInUse: true };

    /// <summary>The bot's one jar, which all its endpoints share.</summary>
    internal CookieJar Cookies => _main?.Cookies ?? _cookies ?? Interlocked.CompareExchange(ref _cookies, new(_bot), null) ?? _cookies;

    // The bot has one of these, whichever of its connections a library is handed.
    private LentSockets Lent =>
        _main?.Lent ?? _lent ?? Interlocked.CompareExchange(ref _lent, new(_bot, _runtime, Cookies, TokenFor), null) ?? _lent;

    private Uri? HttpHome => _endpoint is { IsRest: true } ? _endpoint.Address
        : _main is null && _runtime.Named.GetValueOrDefault(HttpTargetName) is { IsRest: true } named ? named.Address
        : _endpoint is { IsWebSocket: true } ? _endpoint.HttpRoot
        : null;

    /// <summary>Connects, or connects again after a drop or a disconnect. It does nothing while connected.</summary>
    /// <exception cref="RpcException">With <see cref="StatusCode.Unavailable"/>, and a message that names the cause.</exception>
    public Task Connect() => OpenSession(reconnect: true).Opened;

    /// <summary>Connects for a protocol that is messages rather than calls, on a WebSocket, TCP or UDP.</summary>
    /// <param name="codec">The protocol. Give each connection a codec of its own.</param>
    /// <exception cref="IOException">It cannot connect. The message names the cause.</exception>
    /// <exception cref="TimeoutException">It did not connect within <see cref="TransportOptions.ConnectTimeout"/>.</exception>
    public async Task<MessageConnection<TSend, TReceive>> Open<TSend, TReceive>(MessageCodec<TSend, TReceive> codec)
        where TSend : class
        where TReceive : class
    {
        ArgumentNullException.ThrowIfNull(codec);
        MessageSession<TSend, TReceive> session;
        lock (_gate)
        {
            ObjectDisposedException.ThrowIf(_disposed || _bot.HasEnded, this);
            session = _endpoint switch
            {
                null => throw NoTarget(),
                { IsRest: true } or { IsNativeGrpc: true } => throw new InvalidOperationException(
                    $"The target {Target} carries no messages of a codec. Use ws://, wss://, tcp://, tcps:// or udp://."),
                _ when _session is { HasEnded: false } => throw new InvalidOperationException(
                    $"{_bot.Name} is connected to {Target} already. Close that connection before opening another."),
                _ => new(_bot, _runtime, _endpoint, Handshake(_endpoint, Token), Cookies, codec),
            };
            session.Begin();
            _session = session;
        }

        await session.Opened;
        return new(session);
    }

    /// <summary>
    /// Closes the connection and the REST sockets, behind all messages that have been written. Pending calls are cut off, and streams
    /// end with no error.
    /// </summary>
    public Task Disconnect()
    {
        _lent?.Disconnect();
        return Leave(Endings.Disconnected);
    }

    /// <summary>Declares that the connection will drop within 10 seconds. Call it before the cause, and await the result after.</summary>
    /// <returns>Completes on the drop, which then fails nothing. Throws <see cref="TimeoutException"/> if none comes.</returns>
    public Task ExpectDrop() => ExpectDrop(DefaultDropWait);

    /// <inheritdoc cref="ExpectDrop()"/>
    /// <param name="timeout">How long the drop may take to come, or <see cref="Timeout.InfiniteTimeSpan"/>.</param>
    public Task ExpectDrop(TimeSpan timeout) => _session?.ExpectDrop(timeout)
        ?? throw new InvalidOperationException($"{_bot.Name} has never connected, so nothing can drop. Call Connect() first.");

    /// <summary>This bot's connection to one of <see cref="TransportOptions.Targets"/>. The same name gives the same object.</summary>
    public BotConnection To(string name) => To(name, _runtime.Named.GetValueOrDefault(name) ?? throw new ArgumentException(
        $"No target is named \"{name}\". Add it with --target {name}=URL. "
        + $"Named targets: {string.Join(", ", _runtime.Named.Keys.DefaultIfEmpty("none"))}."));

    /// <summary>This bot's connection to an address, such as one from a reply. The same address gives the same object.</summary>
    public BotConnection To(Uri address)
    {
        ArgumentNullException.ThrowIfNull(address);
        return Endpoint.ProblemWith(address, _runtime.Options) is { } problem
            ? throw new ArgumentException(problem)
            : To(address, new Endpoint(address, null));
    }

    /// <summary>
    /// Makes a handler for a client library's HTTP requests, which then are calls like those of <see cref="Http"/>, with the same cookies
    /// and connections. Inside a <c>Runtime.Call</c> they are a part of that. The library may dispose it.
    /// </summary>
    public HttpMessageHandler CreateHttpHandler()
    {
        _ = Http;
        return new LentHttpHandler(_bot, Lent, new HttpMessageInvoker(_httpHandler!, disposeHandler: false));
    }

    /// <summary>
    /// Opens a WebSocket for a client library, with the bot's TLS, cookies, <see cref="HandshakeHeaders"/> and faults. Its bytes are
    /// counted in the row of its connect, and it closes with the bot.
    /// </summary>
    /// <param name="address">A <c>ws</c> or <c>wss</c> address. Only a target's server is sent the <see cref="Token"/>.</param>
    /// <param name="cancellation">Gives the connect up.</param>
    /// <exception cref="IOException">The connect failed, which fails the run even if it is caught.</exception>
    public Task<WebSocket> OpenWebSocket(Uri address, CancellationToken cancellation = default) =>
        Lent.OpenWebSocket(address, server => Handshake(server, TokenFor(server.HttpRoot)), cancellation);

    /// <summary>
    /// Opens a TCP connection for a client library, with the bot's faults. Its bytes are counted in the row of its connect, and it closes
    /// with the bot.
    /// </summary>
    /// <param name="address">A <c>tcp</c> address, or a <c>tcps</c> one for the bot's TLS.</param>
    /// <param name="cancellation">Gives the connect up.</param>
    /// <exception cref="IOException">The connect failed, which fails the run even if it is caught.</exception>
    public Task<Stream> OpenStream(Uri address, CancellationToken cancellation = default) => Lent.OpenStream(address, cancellation);

    /// <summary>
    /// Gives a loopback address that leads to a server through this bot's sockets, for a client library that opens its own. The same server
    /// gives the same address, until the bot ends.
    /// </summary>
    /// <param name="address">A <c>tcp</c> or <c>udp</c> server. With <c>tcps</c>, the library speaks plain TCP and Swarm adds TLS.</param>
    public Task<Uri> Relay(Uri address) => Task.FromResult(Lent.Relay(address));

    /// <inheritdoc/>
    public override CallInvoker CreateCallInvoker() => Invoker;

    async ValueTask IAsyncDisposable.DisposeAsync()
    {
        _disposed = true;
        var leaving = Task.WhenAll(Leave(Endings.BotEnded), _lent?.Close() ?? Task.CompletedTask);
        _http?.Dispose();
        await Task.WhenAll([leaving, .. Others().Select(other => ((IAsyncDisposable)other).DisposeAsync().AsTask())]).ConfigureAwait(false);
    }

    void IDisposable.Dispose() => _ = ((IAsyncDisposable)this).DisposeAsync().AsTask();

    void IInterruptible.Interrupt(Interruption reason)
    {
        _session?.Interrupt(reason);
        _httpHandler?.Calls.Interrupt(reason);
        _lent?.Interrupt(reason);
        Array.ForEach(Others(), other => ((IInterruptible)other).Interrupt(reason));
    }

    internal Session SessionForCall() =>
        _session is { HasEnded: false, CarriesCalls: true } session ? session : OpenSession(reconnect: false);

    /// <inheritdoc/>
    protected override Task ShutdownAsyncCore() => Disconnect();

    private static InvalidOperationException NoTarget() => new("No target is set. Give --target, or set TransportOptions.Target.");

    private BotConnection[] Others() => _others?.All() ?? [];

    private BotConnection To(object key, Endpoint endpoint) => _main?.To(key, endpoint)
        ?? LazyInitializer.EnsureInitialized(ref _others, () => new())
            .GetOrAdd(key, () => new BotConnection(_bot, _runtime, _shared, endpoint, this));

    private Task Leave(Ending ending)
    {
        _hasLeft = true;
        _httpHandler?.Cut(ending);
        return _session?.Leave(ending) ?? Task.CompletedTask;
    }

    private void Cut()
    {
        _session?.Cut();
        _lent?.Cut();
        _httpHandler?.Cut(Endings.Cut(Target));
        Array.ForEach(Others(), other => other.Cut());
    }

    private Session OpenSession(bool reconnect)
    {
        lock (_gate)
        {
            if (_session is { CarriesCalls: false } || _endpoint is { IsDatagram: true })
            {
                throw new InvalidOperationException(
                    $"{Target} carries the messages of a codec, and no gRPC calls. Connect to it with Open(codec).");
            }

            var isOver = _disposed || _bot.HasEnded;
            _hasOpenedBefore |= _session is { HasOpened: true };
            if (_session is { } last && (!last.IsOver || (!reconnect && (_hasOpenedBefore || isOver))))
            {
                return last;
            }

            if (isOver)
            {
                throw new ObjectDisposedException(_bot.Name, "The bot or this connection has ended, so it cannot connect.");
            }

            Session session = _endpoint switch
            {
                null => throw NoTarget(),
                { IsRest: true } => throw new InvalidOperationException(
                    $"The target {Target} is REST, which carries no gRPC calls. Use ws:// for a WebSocket, or grpc:// for native gRPC."),
                { IsNativeGrpc: true } => new NativeSession(_bot, _runtime, _endpoint, _shared),
                _ => new FrameSession(_bot, _runtime, _endpoint, Handshake(_endpoint, Token), Cookies),
            };
            session.Begin();
            return _session = session;
        }
    }

    private string? TokenFor(Uri address) =>
        Endpoint.IsSameServer(address, HttpHome) || Endpoint.IsSameServer(address, _endpoint?.HttpRoot) ? Token : null;

    private Dictionary<string, string> Handshake(Endpoint endpoint, string? token)
    {
        var configured = endpoint.IsWebSocket ? _runtime.HeadersFor(endpoint.HttpRoot) : [];
        var headers = new Dictionary<string, string>(configured, StringComparer.OrdinalIgnoreCase);
        headers.TryAdd("User-Agent", _runtime.UserAgent);
        if (token is not null)
        {
            headers["Authorization"] = $"Bearer {token}";
        }

        foreach (var (name, value) in _handshakeHeaders ?? [])
        {
            headers[name] = OptionProblems.Header(name, value) is { } problem ? throw new InvalidOperationException(problem) : value;
        }

        _bot.RememberSecretsIn(_handshakeHeaders);
        _bot.RememberSecretsIn(endpoint.Address);
        return headers;
    }

    private HttpClient CreateHttp()
    {
        lock (_gate)
        {
            if (_http is null)
            {
                // The handler keeps the timeouts, with one timer for all calls.
                _httpHandler = new BotHttpHandler(_bot, _runtime, HttpHome, () => Token, Cookies);
                _http = new HttpClient(_httpHandler) { BaseAddress = _httpHandler.BaseAddress, Timeout = Timeout.InfiniteTimeSpan };
            }

            return _http;
        }
    }
}
