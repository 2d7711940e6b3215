using System.Net;
using Swarm.Cluster.Security;

namespace Swarm.Cluster.Silo;

/// <summary>Where a silo listens, and whom it lets in.</summary>
/// <param name="Gateway">For agents and controllers. Port 0 stands for any free one.</param>
/// <param name="Key">Only its holders are let in, on loopback too.</param>
internal sealed record SiloOptions(IPEndPoint Gateway, ClusterKey Key)
{
    /// <summary>The address that others reach it by, if that is not the one it listens on.</summary>
    public IPAddress? Advertised { get; init; }

    /// <summary>For other silos. 0 stands for any free one.</summary>
    public int PeerPort { get; init; }

    /// <summary>A StackExchange.Redis connection string. Without one, the silo is a cluster by itself.</summary>
    public string? Redis { get; init; }
}
