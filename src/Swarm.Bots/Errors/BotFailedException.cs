using Grpc.Core;

namespace Swarm;

/// <summary>Something failed that no code was awaiting: a stream broke, or a push handler or periodic job threw.</summary>
public sealed class BotFailedException : Exception
{
    internal BotFailedException(string what, Exception cause)
        : base($"{what}: {(cause is RpcException call ? $"{call.StatusCode}: {call.Status.Detail}" : cause.Message.Trim())}", cause)
    {
    }
}
