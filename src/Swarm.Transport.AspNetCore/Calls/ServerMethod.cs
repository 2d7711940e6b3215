using Grpc.Core;
using Swarm.Transport.Buffers;

namespace Swarm.Transport.AspNetCore.Calls;

/// <summary>One method of a service, ready to be called.</summary>
/// <param name="Method">Its name and shape.</param>
/// <param name="Access">Who may call it.</param>
/// <param name="Invoke">Runs its interceptors and handler, and returns the serialized reply if it has a single one.</param>
/// <param name="ShowsErrors">Whether the client may see what a handler threw.</param>
internal sealed record ServerMethod(IMethod Method, MethodAccess Access, Func<ServerCall, Task<PooledBuffer?>> Invoke, bool ShowsErrors)
{
    public string FullName => Method.FullName;

    public bool StreamsRequests => Method.Type is MethodType.ClientStreaming or MethodType.DuplexStreaming;
}
