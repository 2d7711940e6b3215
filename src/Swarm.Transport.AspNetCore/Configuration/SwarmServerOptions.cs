using Swarm.Transport.AspNetCore.Calls;
using Swarm.Transport.AspNetCore.Methods;

namespace Swarm;

/// <summary>The services that the server end offers, and its bounds for each connection.</summary>
public sealed class SwarmServerOptions
{
    /// <summary>A larger frame ends its connection. 16 MiB by default, and at most 1 GiB.</summary>
    public int MaxFrameBytes { get; set; } = 16 << 20;

    /// <summary>A call beyond this many running handlers is refused with <c>ResourceExhausted</c>. 1,024 by default.</summary>
    public int MaxOpenCalls { get; set; } = 1024;

    /// <summary>A client that lets more than this pile up unsent loses its connection. 64 MiB by default.</summary>
    public long MaxUnsentBytes { get; set; } = 64 << 20;

    internal Dictionary<Type, Func<IServiceProvider, IEnumerable<ServerMethod>>> Services { get; } = [];

    /// <summary>
    /// Serves a class that derives from a generated gRPC base class. As under <c>MapGrpcService</c>, it is made for each call unless it
    /// is registered, and the interceptors of <c>AddGrpc</c> and its <c>[Authorize]</c> attributes apply.
    /// </summary>
    /// <returns>These options.</returns>
    public SwarmServerOptions AddService<TService>()
        where TService : class
    {
        Services[typeof(TService)] = MethodBinder<TService>.Bind;
        return this;
    }
}
