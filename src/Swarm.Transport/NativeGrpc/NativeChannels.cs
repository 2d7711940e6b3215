using Grpc.Net.Client;
using Swarm.Transport.Configuration;

namespace Swarm.Transport.NativeGrpc;

/// <summary>Sets up Grpc.Net.Client channels whose sockets Swarm opens.</summary>
internal static class NativeChannels
{
    private static readonly TimeSpan ShortestPingTime = TimeSpan.FromSeconds(1);

    public static GrpcChannel Create(Endpoint endpoint, TransportOptions options, Func<CancellationToken, Task<Stream>> connect)
    {
        var handler = new SocketsHttpHandler
        {
            ConnectCallback = (_, cancellation) => new(connect(cancellation)),

            // Without it, the call after a server's limit of streams waits in silence, and the wait is blamed on the server.
            EnableMultipleHttp2Connections = true,
            PooledConnectionIdleTimeout = Timeout.InfiniteTimeSpan,
            KeepAlivePingDelay = options.NativeKeepAliveInterval is { Ticks: > 0 } delay ? AtLeastASecond(delay) : Timeout.InfiniteTimeSpan,
            KeepAlivePingTimeout = AtLeastASecond(options.KeepAliveTimeout),
            KeepAlivePingPolicy = HttpKeepAlivePingPolicy.WithActiveRequests,
            ActivityHeadersPropagator = null,
            AllowAutoRedirect = false,
            UseCookies = false,
            UseProxy = false,
        };
        return GrpcChannel.ForAddress(endpoint.HttpRoot, new GrpcChannelOptions
        {
            HttpHandler = new RefusalMarker(handler),
            DisposeHttpClient = true,
            MaxReceiveMessageSize = options.MaxFrameBytes,
        });
    }

    public static GrpcChannel CreateShared(Endpoint endpoint, TransportRuntime runtime) => Create(
        endpoint,
        runtime.Options,
        async cancellation => (await runtime.Dialer.DialAndReport(endpoint, null, "", cancellation).ConfigureAwait(false)).Stream);

    private static TimeSpan AtLeastASecond(TimeSpan time) => time > ShortestPingTime ? time : ShortestPingTime;
}
