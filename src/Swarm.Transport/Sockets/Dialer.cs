using System.Diagnostics.CodeAnalysis;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using Swarm.Abstractions;
using Swarm.Transport.Configuration;
using Swarm.Transport.Datagrams;
using Swarm.Transport.Errors;
using Swarm.Transport.Proxies;
using Swarm.Transport.Streams;

namespace Swarm.Transport.Sockets;

/// <summary>Opens the sockets of every transport: a bounded number at a time, through the proxy if there is one, with TLS.</summary>
/// <param name="options">Checked options.</param>
/// <param name="userAgent">What an HTTP proxy is told.</param>
/// <param name="hostHeaderOf">Gives the <c>Host</c> header that is configured for an endpoint, or null.</param>
[SuppressMessage("Design", "CA1001", Justification = "The semaphore holds no handle, and late connects still release it.")]
internal sealed class Dialer(TransportOptions options, string userAgent, Func<Endpoint, string?> hostHeaderOf)
{
    private readonly SemaphoreSlim _turns = new(options.MaxConcurrentConnects);
    private readonly TlsSettings _tls = new(options.Tls);
    private readonly HostAddresses _addresses = new(options, Dns.GetHostAddressesAsync, TimeProvider.System);
    private readonly SocketOpener _sockets = new(options);
    private readonly ProxyAddress? _proxy = options.Proxy is { } proxy ? new(proxy) : null;

    /// <summary>Runs <paramref name="open"/> in its turn and within the connect timeout. Every failure is described.</summary>
    public async Task InTurn(ConnectAttempt attempt, Func<CancellationToken, Task> open, CancellationToken cancellation)
    {
        // The default spares a backend the stampede of all SetUps. On the clock, it would pass Swarm's queue off as the backend's.
        var takesTurn = attempt.Bot?.HasRunStarted != true || options.LimitsConnectsDuringRun;
        if (takesTurn)
        {
            await _turns.WaitAsync(cancellation).ConfigureAwait(false);
        }

        using var limit = new CancellationTokenSource(options.ConnectTimeout, attempt.Time);
        using var link = cancellation.UnsafeRegister(static limit => ((CancellationTokenSource)limit!).Cancel(), limit);
        try
        {
            await attempt.Begin(limit.Token).ConfigureAwait(false);
            await open(limit.Token).ConfigureAwait(false);
        }
        catch (Exception error) when (!cancellation.IsCancellationRequested)
        {
            attempt.TimedOut = limit.IsCancellationRequested;
            var cause = attempt.TimedOut ? $"no answer within {Durations.Text(options.ConnectTimeout)}" : Causes.Of(error);
            throw new ConnectionException($"Cannot connect to {attempt.Endpoint.Text}: {cause}", error);
        }
        finally
        {
            if (takesTurn)
            {
                _turns.Release();
            }
        }
    }

    /// <summary>A whole connect, for an HTTP handler or a client library that asks for a socket.</summary>
    /// <param name="attempt">Where it goes.</param>
    /// <param name="greet">A handshake that is timed as a part of it, or null.</param>
    /// <param name="cancellation">Gives it up.</param>
    public async Task<(BotStream Socket, Stream Stream)> DialAndReport(
        ConnectAttempt attempt, Func<Stream, CancellationToken, Task>? greet, CancellationToken cancellation)
    {
        var (endpoint, bot) = (attempt.Endpoint, attempt.Bot);
        (BotStream Socket, Stream Stream) dialled = default;
        try
        {
            await InTurn(attempt, Open, cancellation).ConfigureAwait(false);
        }
        catch (Exception error)
        {
            dialled.Stream?.Dispose();
            attempt.Report(cancellation.IsCancellationRequested ? Endings.CancelledByCaller : attempt.Failure(error));
            throw;
        }

        attempt.Report(Ending.Ok);
        return dialled;

        async Task Open(CancellationToken limit)
        {
            dialled = await Dial(endpoint, bot, limit).ConfigureAwait(false);
            await (greet?.Invoke(dialled.Stream, limit) ?? Task.CompletedTask).ConfigureAwait(false);
        }
    }

    /// <summary>Connects, and returns the socket and the stream to speak on, which differ under TLS.</summary>
    public async Task<(BotStream Socket, Stream Stream)> Dial(Endpoint endpoint, BotWire? bot, CancellationToken cancellation)
    {
        var (host, port) = (endpoint.Address.IdnHost, endpoint.Port);
        var (socket, stream) = await (_proxy switch
        {
            null => Connect(host, port, bot, cancellation),
            { LooksUpNames: true } => Tunnel(_proxy, host, port, bot, cancellation),
            _ => Race(host, port, bot, (address, race) => Tunnel(_proxy, address.ToString(), port, bot, race), cancellation),
        }).ConfigureAwait(false);
        if (!endpoint.UsesTls)
        {
            return (socket, stream);
        }

        List<SslApplicationProtocol>? protocols = endpoint.IsNativeGrpc ? [SslApplicationProtocol.Http2]
            : endpoint.OffersHttp2 ? [SslApplicationProtocol.Http2, SslApplicationProtocol.Http11]
            : null;
        var name = endpoint.TlsName ?? Endpoint.NameIn(hostHeaderOf(endpoint)) ?? host;
        var tls = new TlsStream(stream, socket);
        await Secure(tls, _tls.For(name, protocols), cancellation).ConfigureAwait(false);
        return (socket, socket.Tls = tls);
    }

    /// <summary>Opens a UDP socket with a port of its own, which hears only the endpoint.</summary>
    public async Task<DatagramSocket> DialDatagrams(Endpoint endpoint, BotWire bot, CancellationToken cancellation)
    {
        // UDP has no handshake to tell which address has a server behind it. One that has both kinds is likeliest to listen on IPv4.
        var addresses = await _addresses.Of(endpoint.Address.IdnHost, endpoint.Port, bot, cancellation).ConfigureAwait(false);
        var address = Array.Find(addresses, address => address.AddressFamily == AddressFamily.InterNetwork) ?? addresses[0];
        return _sockets.OpenForDatagrams(new IPEndPoint(address, endpoint.Port));
    }

    private static async Task<Stream> Secure(SslStream tls, SslClientAuthenticationOptions settings, CancellationToken cancellation)
    {
        try
        {
            await tls.AuthenticateAsClientAsync(settings, cancellation).ConfigureAwait(false);
            return tls;
        }
        catch
        {
            await tls.DisposeAsync().ConfigureAwait(false);
            throw;
        }
    }

    private Task<(BotStream Socket, Stream Stream)> Connect(string host, int port, BotWire? bot, CancellationToken cancellation) =>
        Race(host, port, bot, (address, race) => _sockets.Open(new(address, port), !IPAddress.IsValid(host), bot, race), cancellation);

    private async Task<(BotStream Socket, Stream Stream)> Race(
        string host,
        int port,
        BotWire? bot,
        Func<IPAddress, CancellationToken, Task<(BotStream Socket, Stream Stream)>> connect,
        CancellationToken cancellation)
    {
        var addresses = await _addresses.Of(host, port, bot, cancellation).ConfigureAwait(false);
        return await ConnectRace.Run(addresses, connect, bot?.Time ?? TimeProvider.System, cancellation).ConfigureAwait(false);
    }

    private async Task<(BotStream Socket, Stream Stream)> Tunnel(
        ProxyAddress proxy, string host, int port, BotWire? bot, CancellationToken cancellation)
    {
        (BotStream Socket, Stream Stream)? opened = null;
        try
        {
            opened = await Connect(proxy.Host, proxy.Port, bot, cancellation).ConfigureAwait(false);
            var (socket, stream) = opened.Value;
            if (proxy.UsesTls)
            {
                stream = await Secure(new(stream), _tls.For(proxy.Host, null, isProxy: true), cancellation).ConfigureAwait(false);
                opened = (socket, stream);
            }

            await (proxy.IsSocks
                ? SocksTunnel.Open(stream, proxy, host, port, cancellation)
                : HttpTunnel.Open(stream, proxy, host, port, userAgent, cancellation)).ConfigureAwait(false);
            return (socket, stream);
        }
        catch (Exception error)
        {
            opened?.Stream.Dispose();
            cancellation.ThrowIfCancellationRequested();
            var cause = error is EndOfStreamException ? Causes.PeerClosed : Causes.Of(error);
            throw new ConnectionException($"the proxy {proxy.Text}: {cause}", error);
        }
    }
}
