using Swarm.Agent.Configuration;
using Swarm.Core.Blackboard;

namespace Swarm.Cluster.Ssh.Link;

/// <summary>What a machine needs to start its agents. It holds secrets, so it is never stored.</summary>
/// <param name="Agents">Their names.</param>
/// <param name="Key">The cluster's key, in one line.</param>
/// <param name="Silo">The silo's address on the controller's machine.</param>
/// <param name="Backend">The targets, by name, that only the controller's machine can reach.</param>
/// <param name="Settings">Beat those of the run on this machine.</param>
/// <param name="Feeds">The copy of each feed, by the path that the scenario gives.</param>
/// <param name="Variables">For the agents' environment.</param>
internal sealed record MachineOrders(
    IReadOnlyList<string> Agents,
    string Key,
    string Silo,
    IReadOnlyDictionary<string, Uri> Backend,
    SettingValues Settings,
    IReadOnlyDictionary<string, FeedCopy> Feeds,
    IReadOnlyDictionary<string, string> Variables);
