using System.Net;
using Swarm.Agent.Planning;

namespace Swarm.Cluster.Ssh.Link;

/// <summary>What a machine has to offer, as a .NET process on it sees that.</summary>
/// <param name="Cores">Those that it may use.</param>
/// <param name="Sockets">Its limits on descriptors and ports.</param>
/// <param name="FreeBytes">Of memory.</param>
/// <param name="Addresses">Those of its network interfaces.</param>
internal sealed record MachineFacts(int Cores, SocketBudget Sockets, long FreeBytes, IReadOnlyList<string> Addresses)
{
    /// <summary>One list of source addresses serves all machines, and each takes those that are its own.</summary>
    public List<IPAddress> OwnOf(IEnumerable<IPAddress> sources) =>
        [.. sources.Where(source => IPAddress.IsLoopback(source) || Addresses.Contains(source.ToString()))];
}
