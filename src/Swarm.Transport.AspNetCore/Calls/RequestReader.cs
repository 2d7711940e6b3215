using Grpc.Core;
using Swarm.Transport.Buffers;

namespace Swarm.Transport.AspNetCore.Calls;

/// <summary>Gives a handler the requests that its client streams.</summary>
internal sealed class RequestReader<TRequest>(ServerCall call, Marshaller<TRequest> marshaller) : IAsyncStreamReader<TRequest>
{
    public TRequest Current { get; private set; } = default!;

    public async Task<bool> MoveNext(CancellationToken cancellationToken)
    {
        if (await call.Requests!.Next(cancellationToken) is not { } payload)
        {
            return false;
        }

        Current = Payloads.Deserialize(marshaller, payload);
        return true;
    }
}
