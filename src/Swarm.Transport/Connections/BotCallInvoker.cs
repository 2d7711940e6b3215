using Grpc.Core;
using Swarm.Transport.Buffers;
using Swarm.Transport.Sessions;

namespace Swarm.Transport.Connections;

/// <summary>Starts each call on the session that its connection has at that moment, so clients outlive a reconnect.</summary>
internal sealed class BotCallInvoker(BotConnection connection) : CallInvoker
{
    private static readonly Func<object, Task<Metadata>> Headers = static call => ((ClientCall)call).GetHeaders();
    private static readonly Func<object, Status> Status = static call => ((ClientCall)call).GetStatus();
    private static readonly Func<object, Metadata> Trailers = static call => ((ClientCall)call).GetTrailers();
    private static readonly Action<object> Cancel = static call => ((ClientCall)call).Cancel();

    public override TResponse BlockingUnaryCall<TRequest, TResponse>(
        Method<TRequest, TResponse> method, string? host, CallOptions options, TRequest request) =>
        throw new NotSupportedException($"A blocking call would stop the scheduler that delivers its reply. Await {method.Name}Async.");

    public override AsyncUnaryCall<TResponse> AsyncUnaryCall<TRequest, TResponse>(
        Method<TRequest, TResponse> method, string? host, CallOptions options, TRequest request)
    {
        var call = new SingleReplyCall<TResponse>(connection.SessionForCall(), method, method.ResponseMarshaller);
        Begin(call, options, method.RequestMarshaller, request);
        return new(call.Reply, Headers, Status, Trailers, Cancel, call);
    }

    public override AsyncServerStreamingCall<TResponse> AsyncServerStreamingCall<TRequest, TResponse>(
        Method<TRequest, TResponse> method, string? host, CallOptions options, TRequest request)
    {
        var call = new StreamingCall<TResponse>(connection.SessionForCall(), method, method.ResponseMarshaller);
        Begin(call, options, method.RequestMarshaller, request);
        return new(call, Headers, Status, Trailers, Cancel, call);
    }

    public override AsyncClientStreamingCall<TRequest, TResponse> AsyncClientStreamingCall<TRequest, TResponse>(
        Method<TRequest, TResponse> method, string? host, CallOptions options)
    {
        var call = new SingleReplyCall<TResponse>(connection.SessionForCall(), method, method.ResponseMarshaller);
        return new(BeginStreaming(call, options, method.RequestMarshaller), call.Reply, Headers, Status, Trailers, Cancel, call);
    }

    public override AsyncDuplexStreamingCall<TRequest, TResponse> AsyncDuplexStreamingCall<TRequest, TResponse>(
        Method<TRequest, TResponse> method, string? host, CallOptions options)
    {
        var call = new StreamingCall<TResponse>(connection.SessionForCall(), method, method.ResponseMarshaller);
        return new(BeginStreaming(call, options, method.RequestMarshaller), call, Headers, Status, Trailers, Cancel, call);
    }

    private RequestWriter<TRequest> BeginStreaming<TRequest>(ClientCall call, in CallOptions options, Marshaller<TRequest> marshaller) =>
        new(call, marshaller, call.Open(options, connection.Token, null, default)) { WriteOptions = options.WriteOptions };

    private void Begin<TRequest>(ClientCall call, in CallOptions options, Marshaller<TRequest> marshaller, TRequest request)
    {
        ArgumentNullException.ThrowIfNull(request);
        var payload = Payloads.Serialize(marshaller, request);
        _ = call.Open(options, connection.Token, request, payload.Written);
        payload.Return();
    }
}
