using Swarm.Results;

namespace Swarm.Core.Runs;

/// <summary>
/// Where a run's instances live: this process, or the agents of a cluster. A controller takes it through every phase, in order.
/// </summary>
internal interface ILoadHost
{
    /// <summary>The names on the snapshots to come.</summary>
    IReadOnlyList<string> Agents { get; }

    /// <summary>How long an order may take to reach every agent. Agents that hear of a change before it is due keep one schedule.</summary>
    TimeSpan Lead { get; }

    /// <summary>
    /// Called once, first. From then until <see cref="RunPhase.Finish"/> has ended, each agent publishes about once a second.
    /// </summary>
    void Attach(IRunSink sink);

    /// <summary>
    /// Completes when every agent that is not lost has finished the phase. Once stopped, the phases that make load end at once.
    /// </summary>
    Task Advance(RunPhase phase);

    /// <summary>
    /// Ends starts early; running iterations get their grace. It may be called at any time, from any thread, and more than once.
    /// </summary>
    void Stop();

    /// <summary>What the run's clock shows: 0 before it has started.</summary>
    /// <exception cref="OperationCanceledException">The agents are out of reach for good.</exception>
    TimeSpan ReadClock();

    /// <summary>
    /// Gives scenarios new levels, which they keep. One caller at a time, with times at least <see cref="Lead"/> ahead of the clock.
    /// </summary>
    void Steer(IReadOnlyList<LevelOrder> orders);
}

/// <summary>A scenario's instances, or starts per second, over all agents from a time on the run's clock.</summary>
internal sealed record LevelOrder(string Scenario, double Level, TimeSpan From);

/// <summary>The steps of a run. No agent begins one before all have finished the one before.</summary>
internal enum RunPhase
{
    /// <summary>The first shard runs each scenario's <c>BeforeRun</c>.</summary>
    BeforeRun,

    /// <summary>Supporting scenarios set up and begin to loop.</summary>
    Support,

    /// <summary>The other scenarios' first instances set up.</summary>
    SetUp,

    /// <summary>The clock starts as this is entered. It ends when those scenarios have drained and are torn down.</summary>
    Load,

    /// <summary>Supporting scenarios stop and drain.</summary>
    EndSupport,

    /// <summary>The first shard runs each scenario's <c>AfterRun</c>.</summary>
    AfterRun,

    /// <summary>Each agent publishes its last snapshot.</summary>
    Finish,
}

/// <summary>Takes what agents report, from any thread. Each agent's snapshots must come in order; repeats are ignored.</summary>
internal interface IRunSink
{
    void Publish(IntervalSnapshot snapshot);

    /// <summary>An agent will report no more. Its figures so far are kept, and the run stops and is invalid.</summary>
    void Lose(string agent, string reason);
}
