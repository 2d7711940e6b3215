using Game.DevServer.Admin;
using Grpc.Core.Interceptors;

namespace Game.DevServer.Hosting;

/// <summary>Counts each gRPC call, and turns the game's refusals into statuses. It serves the WebSocket and native gRPC alike.</summary>
internal sealed class CallInterceptor(Counters counters) : Interceptor
{
    public override async Task<TResponse> UnaryServerHandler<TRequest, TResponse>(
        TRequest request, ServerCallContext context, UnaryServerMethod<TRequest, TResponse> continuation)
    {
        counters.CallBegan(context.Method);
        try
        {
            return await continuation(request, context);
        }
        catch (RefusedException refusal)
        {
            throw ToStatus(refusal);
        }
    }

    public override async Task ServerStreamingServerHandler<TRequest, TResponse>(
        TRequest request,
        IServerStreamWriter<TResponse> responseStream,
        ServerCallContext context,
        ServerStreamingServerMethod<TRequest, TResponse> continuation)
    {
        counters.CallBegan(context.Method);
        try
        {
            await continuation(request, responseStream, context);
        }
        catch (RefusedException refusal)
        {
            throw ToStatus(refusal);
        }
        catch (Exception) when (context.CancellationToken.IsCancellationRequested)
        {
            // A push was on its way when the client left, which is how every subscription ends.
        }
    }

    private static RpcException ToStatus(RefusedException refusal) => new(new Status(refusal.Code, refusal.Message));
}
