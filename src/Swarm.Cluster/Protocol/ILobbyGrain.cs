using Swarm.Results;

namespace Swarm.Cluster.Protocol;

/// <summary>Where idle agents wait, and controllers find them. A cluster has one. Every call may be repeated.</summary>
internal interface ILobbyGrain : IGrainWithIntegerKey
{
    /// <summary>Gives the agent's next run, the one after <paramref name="lastRun"/>; null if there is none for now.</summary>
    Task<Assignment?> AwaitRun(AgentCard agent, string? lastRun);

    /// <summary>Opens the run if enough agents are idle.</summary>
    Task<Roster> Recruit(Recruitment wanted);
}

/// <summary>Who an agent is. The id is new for each start; the name is for people.</summary>
[Immutable]
internal sealed record AgentCard(string Id, string Name, CodeStamp Code);

/// <summary>A controller's call for agents. The silo passes <paramref name="Request"/> on without reading it.</summary>
[Immutable]
internal sealed record Recruitment(string RunId, int Agents, CodeStamp Code, string Request);

/// <summary>
/// The run's agents by name, or none while only <paramref name="Idle"/> would do. Each refusal names an agent and its fault.
/// </summary>
[Immutable]
internal sealed record Roster(IReadOnlyList<string> Agents, int Idle, IReadOnlyList<string> Refusals);

/// <summary>One agent's part in a run, under a name that is unique in it.</summary>
[Immutable]
internal sealed record Assignment(string RunId, string Name, Shard Shard, string Request);
