using System.Net.NetworkInformation;
using Swarm.Agent.Planning;
using Swarm.Cluster.Ssh.Link;

namespace Swarm.Cluster.Ssh.Remote;

/// <summary>Finds out what this machine has to offer.</summary>
internal static class MachineSurvey
{
    public static MachineFacts Take()
    {
        // The collector knows a container's limits, but it measures the memory in use only when it runs.
        GC.Collect();
        var memory = GC.GetGCMemoryInfo();
        var addresses = NetworkInterface.GetAllNetworkInterfaces().SelectMany(card => card.GetIPProperties().UnicastAddresses);
        return new MachineFacts(
            Environment.ProcessorCount,
            SocketBudget.OfThisMachine,
            memory.TotalAvailableMemoryBytes - memory.MemoryLoadBytes,
            [.. addresses.Select(address => address.Address.ToString())]);
    }
}
