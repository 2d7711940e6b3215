using System.Collections.Concurrent;
using System.Diagnostics.CodeAnalysis;
using System.Net.WebSockets;
using Swarm.Abstractions;
using Swarm.Transport.Calls;
using Swarm.Transport.Configuration;
using Swarm.Transport.Cookies;
using Swarm.Transport.Errors;
using Swarm.Transport.Hosting;
using Swarm.Transport.Http;
using Swarm.Transport.Sockets;
using Swarm.Transport.Streams;
using Swarm.Transport.WebSockets;

namespace Swarm.Transport.Lending;

/// <summary>The sockets and relays that one bot has given to client libraries. They end with the bot.</summary>
/// <param name="bot">Whose they are.</param>
/// <param name="runtime">What bots share.</param>
/// <param name="cookies">The bot's jar.</param>
/// <param name="tokenFor">Gives the bot's token if an HTTP address may be sent it.</param>
[SuppressMessage("Design", "CA1001", Justification = "The token source holds no timer, and Close ends the sockets.")]
internal sealed class LentSockets(BotWire bot, TransportRuntime runtime, CookieJar cookies, Func<Uri, string?> tokenFor)
{
    /// <summary>How long closing waits for a server to take the last bytes.</summary>
    public static readonly TimeSpan Patience = TimeSpan.FromSeconds(1);

    private const int MaxRelays = 256;
    private static readonly Operation DuplexRow = new(OperationKind.Connect, "connect http");

    private readonly TaskCompletionSource _botEnded = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly List<LentStream> _streams = new(1);
    private ConcurrentDictionary<Uri, IRelay>? _relays;
    private CancellationTokenSource _connects = new();
    private HttpSockets? _duplexSockets;
    private bool _isClosed;

    /// <summary>For HTTP requests that are no calls.</summary>
    public HttpMessageInvoker Duplex
    {
        get
        {
            lock (_streams)
            {
                return field ??= new(new DuplexHttpHandler(CreateDuplexHandler(), runtime, cookies, tokenFor));
            }
        }
    }

    public async Task<Stream> OpenStream(Uri address, CancellationToken cancellation)
    {
        var server = EndpointOf(BehindRelay(address));
        return server.Address.Scheme is "tcp" or "tcps"
            ? await Open(server, null, cancellation).ConfigureAwait(false)
            : throw NotCarried(server, "A stream carries tcp:// and tcps://");
    }

    public async Task<WebSocket> OpenWebSocket(
        Uri address, Func<Endpoint, Dictionary<string, string>> headersFor, CancellationToken cancellation)
    {
        address = BehindRelay(address);
        var isHttp = address is { IsAbsoluteUri: true, Scheme: "http" or "https" };
        var server = EndpointOf(isHttp ? new UriBuilder(address) { Scheme = $"ws{address.Scheme[4..]}" }.Uri : address);
        var headers = server.IsWebSocket
            ? headersFor(server)
            : throw new ArgumentException($"\"{server.Text}\" is no WebSocket's address. Use ws:// or wss://.", nameof(address));
        var endpoint = new Endpoint(server.Address, null) { TlsName = Endpoint.NameIn(headers.GetValueOrDefault("Host")) };
        var options = runtime.Options;
        Upgrade? upgrade = null;
        var stream = await Open(endpoint, Greet, cancellation).ConfigureAwait(false);
        return WebSocket.CreateFromStream(stream, new WebSocketCreationOptions
        {
            SubProtocol = upgrade!.SubProtocol,

            // With no timeout, as on a ClientWebSocket. One would abort a healthy socket whenever its library is not reading.
            KeepAliveInterval = options.KeepAliveInterval,
            DangerousDeflateOptions = upgrade.Deflate?.ToOptions(),
        });

        async Task<byte[]> Greet(Stream raw, CancellationToken limit)
        {
            upgrade = await WebSocketUpgrade.Run(raw, endpoint.Address, headers, cookies, options, limit).ConfigureAwait(false);
            return upgrade.Surplus;
        }
    }

    public Uri Relay(Uri address)
    {
        var endpoint = EndpointOf(BehindRelay(address));
        lock (_streams)
        {
            ThrowIfEnded();
            if (!(_relays ??= new()).TryGetValue(endpoint.Address, out var relay))
            {
                _relays[endpoint.Address] = relay = _relays.Count < MaxRelays
                    ? CreateRelay(endpoint)
                    : throw new InvalidOperationException($"A bot may have {MaxRelays} relays. Spawn a bot for each stretch of work.");
            }

            return relay.Address;
        }
    }

    /// <summary>
    /// The server's own address, if this is that of one of the bot's TCP relays. Going through the relay as well would count and delay
    /// every byte twice.
    /// </summary>
    public Uri BehindRelay(Uri address)
    {
        ArgumentNullException.ThrowIfNull(address);
        if (_relays is null || address is not { IsAbsoluteUri: true, IsLoopback: true } || address.Scheme == "udp")
        {
            return address;
        }

        var server = _relays.FirstOrDefault(relay => relay.Value.Address is { Scheme: "tcp" } local && local.Port == address.Port).Key;
        var addsTls = server?.Scheme == "tcps" && address.Scheme is "tcp" or "ws" or "http";
        return server is null ? address : new UriBuilder(address)
        {
            Scheme = addsTls ? $"{address.Scheme}s" : address.Scheme,
            Host = server.Host,
            Port = server.Port,
        }.Uri;
    }

    /// <summary>Gives up pending connects. A relay's may go on when the bot ends, for what the library has written.</summary>
    public void Interrupt(Interruption reason)
    {
        if (reason == Interruption.BotEnded)
        {
            _botEnded.TrySetResult();
        }
        else
        {
            GiveUpConnects();
        }
    }

    /// <summary>Cuts every connection with no goodbye. Relays go on listening.</summary>
    public void Cut()
    {
        _duplexSockets?.Open.CloseAll(resets: true);
        Array.ForEach([.. _relays?.Values ?? []], relay => relay.Cut());
        Array.ForEach(Streams(), stream => stream.Cut(new IOException("The connection was dropped by the bot's network."), resets: true));
    }

    /// <summary>Closes every connection behind what was written to it. Relays go on listening.</summary>
    public void Disconnect()
    {
        GiveUpConnects();
        Array.ForEach(Streams(), stream => stream.Dispose());
    }

    /// <summary>Closes everything for good, once the server has been given what the libraries wrote last.</summary>
    public async Task Close()
    {
        _botEnded.TrySetResult();
        await Task.WhenAll(_relays?.Values.Select(relay => relay.Close()) ?? []).ConfigureAwait(false);
        lock (_streams)
        {
            _isClosed = true;
        }

        GiveUpConnects();
        var streams = Streams();
        await BoundedWait.IgnoringErrors(Patience, Task.WhenAll(streams.Select(stream => stream.Drain()))).ConfigureAwait(false);
        Array.ForEach(streams, stream => stream.Cut(new IOException("The bot has ended."), resets: false));
        _duplexSockets?.Open.CloseAll(resets: false);
    }

    private static ArgumentException NotCarried(Endpoint server, string carried) => new(
        $"{carried}, and not {server.Address.Scheme}://. Give the server's host and port, as in "
        + $"{(server.UsesTls ? "tcps" : "tcp")}://{server.Address.Host}:{server.Port}.");

    private Endpoint EndpointOf(Uri address) => Endpoint.ProblemWith(address, runtime.Options) is { } problem
        ? throw new ArgumentException(problem, nameof(address))
        : new Endpoint(address, null);

    private IRelay CreateRelay(Endpoint server) => server.Address.Scheme switch
    {
        "tcp" or "tcps" => new TcpRelay(bot, () => Open(server, null, CancellationToken.None, isRelayed: true)),
        "udp" => new UdpRelay(bot, runtime, server),
        _ => throw NotCarried(server, "A relay carries tcp://, tcps:// and udp://"),
    };

    private async Task<LentStream> Open(
        Endpoint endpoint, Func<Stream, CancellationToken, Task<byte[]>>? greet, CancellationToken cancellation, bool isRelayed = false)
    {
        if (!isRelayed)
        {
            ThrowIfEnded();
        }

        var id = TransportRuntime.NextConnectionId();
        var attempt = new ConnectAttempt(endpoint, bot, id);
        using var either = CancellationTokenSource.CreateLinkedTokenSource(cancellation, _connects.Token);
        byte[]? early = null;
        (BotStream Socket, Stream Stream) opened;
        try
        {
            opened = await runtime.Dialer.DialAndReport(attempt, greet is null ? null : Greet, either.Token).ConfigureAwait(false);
        }
        catch (ConnectionException error)
        {
            // With the error that was counted inside it, so that the two are known as one failure.
            throw new IOException(bot.Redact(error.Message), attempt.Timing?.Error);
        }

        bot.ReportConnected(id);
        var stream = Lend(opened.Stream, attempt.Timing!.Row, endpoint.Address.Scheme, opened.Socket, early, id);
        if (isRelayed)
        {
            stream.Line.NoteLateConnect(attempt.Timing.InjectedDelay);
        }

        return stream;

        async Task Greet(Stream raw, CancellationToken limit) => early = await greet(raw, limit).ConfigureAwait(false);
    }

    private LentStream Lend(Stream inner, Operation row, string scheme, BotStream? socket = null, byte[]? early = null, string? id = null)
    {
        var stream = new LentStream(inner, bot, row, new LentLine(bot, $"{scheme} bytes"), _botEnded.Task)
        {
            Socket = socket,
            Early = early,
            Closed = closed => Forget(closed, id),
        };
        lock (_streams)
        {
            if (!_isClosed)
            {
                _streams.Add(stream);
                return stream;
            }
        }

        stream.Dispose();
        throw Ended();
    }

    private void Forget(LentStream closed, string? connectionId)
    {
        lock (_streams)
        {
            _streams.Remove(closed);
        }

        // Only the library knows whether its protocol allows the end, and says so through a LibraryConnection.
        if (connectionId is not null)
        {
            bot.ReportDisconnected(connectionId, null);
        }
    }

    private SocketsHttpHandler CreateDuplexHandler()
    {
        var handler = (_duplexSockets = new HttpSockets(bot, runtime, new PendingCalls(bot.Time))).CreateHandler();
        handler.PlaintextStreamFilter = (context, _) => new(Lend(context.PlaintextStream, DuplexRow, "http"));
        return handler;
    }

    private void GiveUpConnects() => _ = Interlocked.Exchange(ref _connects, new()).CancelAsync();

    private LentStream[] Streams()
    {
        lock (_streams)
        {
            return [.. _streams];
        }
    }

    private void ThrowIfEnded()
    {
        if (bot.HasEnded)
        {
            throw Ended();
        }
    }

    private ObjectDisposedException Ended() => new(bot.Name, "The bot has ended, so it cannot connect.");
}
