using System.Net;
using Grpc.Core;
using Swarm.Transport.Configuration;

namespace Swarm.Transport.NativeGrpc;

/// <summary>HTTP/2 connections to one endpoint, on sockets that Swarm opens, for one bot or for all.</summary>
internal sealed class NativeChannel : IDisposable
{
    private static readonly TimeSpan ShortestPingTime = TimeSpan.FromSeconds(1);

    private readonly Endpoint _endpoint;
    private Func<Task<Stream>>? _handOver;

    /// <param name="endpoint">The server.</param>
    /// <param name="options">For the pings.</param>
    /// <param name="connect">Opens a socket when the handler needs one.</param>
    /// <param name="watch">Wraps each connection, inside any TLS.</param>
    public NativeChannel(
        Endpoint endpoint, TransportOptions options, Func<CancellationToken, Task<Stream>> connect, Func<Stream, Stream> watch)
    {
        _endpoint = endpoint;
        Http = new HttpMessageInvoker(new SocketsHttpHandler
        {
            ConnectCallback = (_, cancellation) => new(Interlocked.Exchange(ref _handOver, null)?.Invoke() ?? connect(cancellation)),
            PlaintextStreamFilter = (context, _) => new(watch(context.PlaintextStream)),

            // Without it, the call after a server's limit of streams waits in silence, and the wait is blamed on the server.
            EnableMultipleHttp2Connections = true,
            PooledConnectionIdleTimeout = Timeout.InfiniteTimeSpan,
            KeepAlivePingDelay = options.NativeKeepAliveInterval is { Ticks: > 0 } delay ? AtLeastASecond(delay) : Timeout.InfiniteTimeSpan,
            KeepAlivePingTimeout = AtLeastASecond(options.KeepAliveTimeout),

            // Stock servers send a client away that pings with no call open, so only an interval that the user has set does that.
            KeepAlivePingPolicy = options.IsKeepAliveSet ? HttpKeepAlivePingPolicy.Always : HttpKeepAlivePingPolicy.WithActiveRequests,
            ActivityHeadersPropagator = null,
            AllowAutoRedirect = false,
            UseCookies = false,
            UseProxy = false,
        });
    }

    public HttpMessageInvoker Http { get; }

    public HttpRequestMessage RequestFor(IMethod method) => RequestTo(_endpoint.AddressOf(method));

    /// <summary>
    /// Has the handler begin HTTP/2 on an open connection. It connects only for a request, so it gets one that is withdrawn before the
    /// connection is handed over. The handler then keeps that connection, and the server sees no request.
    /// </summary>
    public async Task Adopt(Stream connection)
    {
        var asked = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
        var given = new TaskCompletionSource<Stream>();
        _handOver = () =>
        {
            asked.SetResult();
            return given.Task;
        };
        using var request = RequestTo(_endpoint.HttpRoot);
        using var withdrawal = new CancellationTokenSource();
        Task sending = Http.SendAsync(request, withdrawal.Token);
        await Task.WhenAny(asked.Task, sending).ConfigureAwait(false);
        await withdrawal.CancelAsync().ConfigureAwait(false);
        await sending.ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        given.SetResult(connection);
    }

    public void Dispose() => Http.Dispose();

    private static HttpRequestMessage RequestTo(Uri address) =>
        new(HttpMethod.Post, address) { Version = HttpVersion.Version20, VersionPolicy = HttpVersionPolicy.RequestVersionExact };

    private static TimeSpan AtLeastASecond(TimeSpan time) => time > ShortestPingTime ? time : ShortestPingTime;
}
