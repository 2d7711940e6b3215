using System.Diagnostics.CodeAnalysis;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using Swarm.Abstractions;
using Swarm.Transport.Configuration;
using Swarm.Transport.Errors;
using Swarm.Transport.Streams;

namespace Swarm.Transport.Sockets;

/// <summary>Opens the sockets of every transport: a bounded number at a time, from the source addresses, with TLS.</summary>
[SuppressMessage("Design", "CA1001", Justification = "The semaphore holds no handle, and late connects still release it.")]
internal sealed class Dialer(TransportOptions options)
{
    private const int LinuxBindAddressNoPort = 24;

    private readonly SemaphoreSlim _turns = new(options.MaxConcurrentConnects);
    private readonly TlsSettings _tls = new(options.Tls);
    private int _lastSource;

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

    /// <summary>A whole connect, for an HTTP handler that asks for a socket.</summary>
    public async Task<(BotStream Socket, Stream Stream)> DialAndReport(ConnectAttempt attempt, CancellationToken cancellation)
    {
        var (endpoint, bot) = (attempt.Endpoint, attempt.Bot);
        (BotStream, Stream) dialled = default;
        try
        {
            await InTurn(attempt, async limit => dialled = await Dial(endpoint, bot, limit).ConfigureAwait(false), cancellation)
                .ConfigureAwait(false);
        }
        catch (Exception error)
        {
            attempt.Report(cancellation.IsCancellationRequested ? Endings.CancelledByCaller : attempt.Failure(error));
            throw;
        }

        attempt.Report(Ending.Ok);
        return dialled;
    }

    /// <summary>Connects, and returns the socket and the stream to speak on, which differ under TLS.</summary>
    public async Task<(BotStream Socket, Stream Stream)> Dial(Endpoint endpoint, BotWire? bot, CancellationToken cancellation)
    {
        var host = endpoint.Address.IdnHost;
        var socket = new BotStream(await Connect(host, endpoint.Port, cancellation).ConfigureAwait(false), bot);
        if (!endpoint.UsesTls)
        {
            return (socket, socket);
        }

        var tls = new SslStream(socket);
        try
        {
            await tls.AuthenticateAsClientAsync(_tls.For(host, endpoint.IsNativeGrpc), cancellation).ConfigureAwait(false);
            return (socket, tls);
        }
        catch
        {
            await tls.DisposeAsync().ConfigureAwait(false);
            throw;
        }
    }

    private async Task<Socket> Connect(string host, int port, CancellationToken cancellation)
    {
        var addresses = IPAddress.TryParse(host, out var literal)
            ? [literal]
            : await Dns.GetHostAddressesAsync(host, cancellation).ConfigureAwait(false);
        Exception? failure = null;
        foreach (var address in addresses)
        {
            var sources = options.SourceAddresses.Where(source => source.AddressFamily == address.AddressFamily).ToArray();
            if (sources.Length == 0 && options.SourceAddresses.Count > 0)
            {
                continue;
            }

            try
            {
                return await Connect(new IPEndPoint(address, port), sources, cancellation).ConfigureAwait(false);
            }
            catch (SocketException error)
            {
                // Where IPv6 is switched off, ::1 fails as if no port were left, which must not hide the IPv4 address's answer.
                failure = failure is null || address.AddressFamily == AddressFamily.InterNetwork ? error : failure;
            }
        }

        throw failure ?? new ConnectionException("no source address has the IP version of the host");
    }

    private async Task<Socket> Connect(IPEndPoint remote, IPAddress[] sources, CancellationToken cancellation)
    {
        var socket = new Socket(remote.AddressFamily, SocketType.Stream, ProtocolType.Tcp);
        try
        {
            socket.NoDelay = true;
            if (sources.Length > 0)
            {
                Bind(socket, sources[(uint)Interlocked.Increment(ref _lastSource) % sources.Length]);
            }

            await socket.ConnectAsync(remote, cancellation).ConfigureAwait(false);
            return socket;
        }
        catch
        {
            socket.Dispose();
            throw;
        }
    }

    private static void Bind(Socket socket, IPAddress source)
    {
        if (OperatingSystem.IsLinux())
        {
            // Leaves the choice of port to connect, which can use one port again for each remote address.
            socket.SetRawSocketOption((int)SocketOptionLevel.IP, LinuxBindAddressNoPort, BitConverter.GetBytes(1));
        }

        socket.Bind(new IPEndPoint(source, 0));
    }
}
