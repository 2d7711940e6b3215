using Swarm.Abstractions;
using Swarm.Core.Runs;
using Swarm.Results;

namespace Swarm.Core.Engine;

/// <summary>Keeps one instance alive for a load, and replaces it after a back-off when it breaks.</summary>
internal sealed class Worker(ScenarioLoad load)
{
    private const double FirstBackOffMs = 100;
    private const double LongestBackOffMs = 5000;

    // Iterations that never wait would otherwise keep the thread from other instances.
    private static readonly TimeSpan LongestTurn = TimeSpan.FromMicroseconds(500);

    private volatile bool _retired;
    private int _failuresInARow;
    private Task? _parkedAtProbe;

    public ScenarioInstance? Instance { get; private set; }

    /// <summary>Whether it will take no more starts, because of a ramp or the end of the run.</summary>
    public bool IsRetired => _retired;

    /// <summary>Whether its instance's scheduler has yet to answer the last probe.</summary>
    public bool IsProbed { get; private set; }

    /// <summary>Whether its iteration has done nothing but wait for <c>Stopping</c> since the last probe.</summary>
    public bool IsParked => _parkedAtProbe is { IsCompleted: false } parked && parked == Instance?.Context.Parked;

    private AgentRun Agent => load.Scenario.Agent;

    public void Retire()
    {
        _retired = true;
        Interlocked.MemoryBarrier();
        Instance?.SignalStopping();
    }

    public void Probe()
    {
        _parkedAtProbe = Instance?.Context.Parked;
        IsProbed = Instance is not null;
        Instance?.Host.Inbox.Post(() => IsProbed = false);
    }

    public async Task Work()
    {
        for (var first = true; first || await BackOff(); first = false)
        {
            var instance = Instance = new ScenarioInstance(load.Scenario, load.NextInstanceNumber());
            Interlocked.MemoryBarrier();
            if (_retired || load.HaveStartsEnded)
            {
                instance.SignalStopping();
            }

            Agent.Instances.Add(1);
            await instance.Host.Scheduler.RunScenario(() => Live(instance, first));
            Agent.Instances.Add(-1);
            Instance = null;
        }
    }

    private async Task Live(ScenarioInstance instance, bool first)
    {
        var start = Agent.Clock.Now;
        var wanted = load.WantsInstances && !_retired;
        var setUp = wanted ? await instance.Run(FailureStep.SetUp, start) : Outcome.Cancelled;
        load.OnSetUpEnded(first, failed: setUp is Outcome.Error or Outcome.Timeout);
        if (setUp == Outcome.Ok)
        {
            instance.BrokeWhileIdle = () => load.Withdraw(this);
            await load.Begun;
            await Iterate(instance);
        }

        if (wanted)
        {
            await instance.Run(FailureStep.TearDown, Agent.Clock.Now);
        }
    }

    private async Task Iterate(ScenarioInstance instance)
    {
        var clock = Agent.Clock;
        var (longestTurn, turnBegan) = (clock.ToTicks(LongestTurn), long.MaxValue);
        var withoutWaiting = 0;
        while (!instance.IsBroken && await load.NextStart(this) is { } start)
        {
            if (start.Backlogged is { } backlogged)
            {
                Agent.Statistics.RecordLateness(clock.Now - start.Due - backlogged);
            }

            var iteration = instance.Run(FailureStep.Run, start.Due, start.Iteration);
            if (!iteration.IsCompleted)
            {
                withoutWaiting = 0;
            }
            else if (withoutWaiting++ == 0)
            {
                turnBegan = start.Due;
            }

            _failuresInARow = await iteration == Outcome.Ok ? 0 : _failuresInARow;
            load.OnIterationEnded();

            // The count is for a clock that stands still.
            if (withoutWaiting > 0 && (withoutWaiting >= 1024 || clock.Now - turnBegan >= longestTurn))
            {
                withoutWaiting = 0;
                await Task.Yield();
            }
        }
    }

    /// <returns>Whether a new instance is still wanted afterwards.</returns>
    private async Task<bool> BackOff()
    {
        if (load.WantsInstances && !_retired)
        {
            var pause = TimeSpan.FromMilliseconds(Math.Min(LongestBackOffMs, FirstBackOffMs * Math.Pow(2, _failuresInARow++)));
            var began = Agent.Clock.Now;
            await Task.WhenAny(Task.Delay(pause, Agent.Clock.Time), load.NoMoreInstances);
            load.OnBackedOff(began);
        }

        return !_retired && load.TakesReplacement();
    }
}
