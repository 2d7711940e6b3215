using Grpc.Core;
using Grpc.Net.Client;
using Swarm.Transport.Configuration;

namespace Swarm.Transport.NativeGrpc;

/// <summary>HTTP/2 connections to one endpoint, on sockets that Swarm opens, for one bot or for all.</summary>
internal sealed class NativeChannel : IDisposable
{
    private static readonly TimeSpan ShortestPingTime = TimeSpan.FromSeconds(1);

    private readonly Endpoint _endpoint;
    private readonly Lazy<GrpcChannel> _streaming;

    public NativeChannel(Endpoint endpoint, TransportOptions options, Func<CancellationToken, Task<Stream>> connect)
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
        _endpoint = endpoint;
        Http = new HttpMessageInvoker(handler);
        _streaming = new(() => GrpcChannel.ForAddress(endpoint.HttpRoot, new GrpcChannelOptions
        {
            HttpHandler = new RefusalMarker(handler),
            MaxReceiveMessageSize = options.MaxFrameBytes,

            // The library would count a compressed message at its size after decompression.
            CompressionProviders = [],
        }));
    }

    /// <summary>For unary calls.</summary>
    public HttpMessageInvoker Http { get; }

    /// <summary>Grpc.Net.Client over the same connections, for calls that stream.</summary>
    public CallInvoker Streaming => _streaming.Value.CreateCallInvoker();

    public Uri AddressOf(IMethod method) => _endpoint.AddressOf(method);

    public void Dispose()
    {
        if (_streaming.IsValueCreated)
        {
            _streaming.Value.Dispose();
        }

        Http.Dispose();
    }

    private static TimeSpan AtLeastASecond(TimeSpan time) => time > ShortestPingTime ? time : ShortestPingTime;
}
