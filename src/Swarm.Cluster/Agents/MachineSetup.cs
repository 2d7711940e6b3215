using System.Text.Json;
using Swarm.Agent.Configuration;
using Swarm.Core.Blackboard;

namespace Swarm.Cluster.Agents;

/// <summary>What is different for an agent that <c>--ssh</c> started, because its machine is not the controller's.</summary>
/// <param name="SiloSocket">The Unix socket that leads to the silo.</param>
/// <param name="Settings">Beat those of the run: the paths of copied certificates, for example.</param>
/// <param name="Feeds">The copy of each feed, by the path that the scenario gives.</param>
internal sealed record MachineSetup(string SiloSocket, SettingValues Settings, IReadOnlyDictionary<string, FeedCopy> Feeds)
{
    /// <exception cref="UsageException">The line is not what <see cref="ToLine"/> wrote.</exception>
    public static MachineSetup FromLine(string? line)
    {
        try
        {
            return JsonSerializer.Deserialize<MachineSetup>(line ?? "") ?? throw new JsonException();
        }
        catch (JsonException)
        {
            throw new UsageException("--over-ssh is only for the agents that --ssh starts. Leave it out.");
        }
    }

    public string ToLine() => JsonSerializer.Serialize(this);
}
