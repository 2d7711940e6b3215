using Swarm.Core.Runs;
using Swarm.Results;

namespace Swarm.Cluster.Protocol;

/// <summary>Stands between one run's controller and its agents, and notices when either falls silent. Every call may be repeated.</summary>
internal interface IRunGrain : IGrainWithStringKey
{
    Task Open(string[] agents);

    /// <summary>The time that all agents of the run go by.</summary>
    Task<DateTimeOffset> ReadClock();

    /// <summary>For an agent: gives the orders as soon as they are newer than <paramref name="version"/>, or else after a while.</summary>
    Task<Orders> AwaitOrders(string agent, int version);

    /// <summary>For an agent: its figures, and its heartbeat. Gives <see cref="Orders.Abandoned"/>.</summary>
    Task<string?> Report(AgentReport report);

    /// <summary>For the controller: moves the run on to a phase.</summary>
    Task Advance(RunPhase phase);

    /// <summary>For the controller: ends starts early.</summary>
    Task Stop();

    /// <summary>For the controller: how long ago the agents were to start the run's clock; 0 until then.</summary>
    Task<TimeSpan> ReadElapsed();

    /// <summary>For the controller: gives scenarios new levels.</summary>
    Task Steer(OrderedLevels levels);

    /// <summary>For the controller: what followed the first <paramref name="received"/> dispatches. This is its heartbeat.</summary>
    Task<Gathered> Gather(long received);

    /// <summary>For the controller: these agents are at work, even if they are silent.</summary>
    Task Vouch(WorkingAgents agents);

    /// <summary>For the controller: forgets the run.</summary>
    Task Close();
}

/// <summary>What agents are to do now.</summary>
[Immutable]
internal sealed record Orders
{
    public int Version { get; init; }

    public RunPhase? Phase { get; init; }

    /// <summary>When to enter <see cref="RunPhase.Load"/>, by <see cref="IRunGrain.ReadClock"/>.</summary>
    public DateTimeOffset? StartAt { get; init; }

    public bool Stop { get; init; }

    /// <summary>Every level that has been ordered so far, in order.</summary>
    public IReadOnlyList<LevelOrder> Levels { get; init; } = [];

    /// <summary>Why the agent is on its own from now on; null while it is not.</summary>
    public string? Abandoned { get; init; }
}

/// <summary>Every level that has been ordered so far. Only types of this namespace can be the argument of a call.</summary>
[Immutable]
internal sealed record OrderedLevels(IReadOnlyList<LevelOrder> All);

/// <summary>Agents whose processes have just used CPU.</summary>
[Immutable]
internal sealed record WorkingAgents(IReadOnlyList<string> Names);

/// <summary>One thing for the controller to hear of an agent. The silo passes a snapshot's JSON on without reading it.</summary>
internal sealed record Dispatch(string Agent, string? Snapshot = null, Notice? Notice = null, string? Loss = null)
{
    public static long LengthOf(Dispatch dispatch) => dispatch.Snapshot?.Length ?? 0;
}

/// <summary>An agent's dispatches, numbered from <paramref name="First"/>, and the last phase that it has finished.</summary>
[Immutable]
internal sealed record AgentReport(string Agent, long First, IReadOnlyList<Dispatch> Dispatches, RunPhase? Finished = null);

/// <summary>Dispatches in order, the last phase that every agent has finished, and why the run is gone if it is.</summary>
[Immutable]
internal sealed record Gathered(IReadOnlyList<Dispatch> Dispatches, RunPhase? Finished = null, string? Abandoned = null);
