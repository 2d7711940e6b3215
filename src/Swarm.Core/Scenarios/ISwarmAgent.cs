using Microsoft.Extensions.Logging;

namespace Swarm;

/// <summary>The run, as one instance of a scenario sees it.</summary>
public interface ISwarmAgent
{
    /// <summary>The instance's number, from 0. It is unique for this scenario over all agents.</summary>
    int Instance { get; }

    /// <summary>
    /// The most instances that the plan gives this scenario at once, over all agents: the size of a barrier for everyone.
    /// </summary>
    int PlannedInstances { get; }

    /// <summary>The iteration's number, from 0, unique for this scenario over all agents; -1 outside <c>Run</c>.</summary>
    long Iteration { get; }

    /// <summary>Random choices that follow from the run's seed and the iteration's number, whatever else is running.</summary>
    Random Random { get; }

    /// <summary>The clock. Pass it to delays, so that tests can fake it.</summary>
    TimeProvider Time { get; }

    /// <summary>Fires when this instance will get no more iterations: starts have ended, or a ramp has retired it.</summary>
    CancellationToken Stopping { get; }

    /// <summary>
    /// Fires when the iteration must end now: the grace period is over, or a stream or handler of one of its bots failed.
    /// </summary>
    CancellationToken Cancellation { get; }

    /// <summary>Where instances meet: tickets, roles, counters, barriers and data feeds.</summary>
    IBlackboard Blackboard { get; }

    /// <summary>Records the scenario's own timings, counts and gauges.</summary>
    IMetrics Metrics { get; }

    /// <summary>Times stretches of scenario code.</summary>
    IInstrumentationFactory Instrumentation { get; }

    /// <summary>A log named after the scenario.</summary>
    ILogger Log { get; }

    /// <summary>Pauses as a player would. The pause is part of the iteration's time, and ends with <see cref="Cancellation"/>.</summary>
    Task Think(TimeSpan duration);

    /// <summary>Pauses for a time between the two, drawn evenly from <see cref="Random"/>.</summary>
    Task Think(TimeSpan shortest, TimeSpan longest);

    /// <summary>Completes, without throwing, when <see cref="Stopping"/> fires.</summary>
    Task UntilStopping();

    /// <summary>Ends the run early, as if its time were up. The verdict is decided as usual.</summary>
    void StopRun(string reason);

    /// <summary>Ends the run early, and fails it for this reason.</summary>
    void FailRun(string reason);
}
