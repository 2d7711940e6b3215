using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Logging;
using Swarm.Transport.Buffers;

namespace Swarm.Transport.AspNetCore.Calls;

/// <summary>What a call on the server needs of the connection that it came on.</summary>
internal interface ICallConnection
{
    Caller Caller { get; }

    TimeProvider Time { get; }

    IServiceScopeFactory Scopes { get; }

    ILogger Logger { get; }

    /// <summary>Queues a frame, which is safe under a lock. <see cref="Flush"/> sends it.</summary>
    void Enqueue(PooledBuffer frame);

    void Flush();

    /// <summary>Called when a handler has returned. Until then it counts as an open call, even if it was cancelled.</summary>
    void Forget(long callId);

    void Abort();
}
