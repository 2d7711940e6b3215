using Swarm.Abstractions;
using Swarm.Core.Instances;
using Swarm.Results;

namespace Swarm.Core.Workers;

/// <summary>Keeps one instance alive for a load, and replaces it after a back-off when it breaks.</summary>
internal sealed class Worker(ScenarioLoad load)
{
    private const double FirstBackOffMs = 100;
    private const double LongestBackOffMs = 5000;

    // Iterations that never wait would otherwise keep the thread from other instances.
    private static readonly TimeSpan LongestTurn = TimeSpan.FromMicroseconds(500);

    private readonly Lock _gate = new();
    private volatile bool _retired;
    private volatile bool _isInstanceRetired;
    private volatile bool _isSettingUp;
    private readonly long _madeAt = load.Scenario.Agent.Clock.Now;
    private long _timeToGetGoing;
    private bool _wasSetUp;
    private bool _hasLeft;
    private int _failuresInARow;
    private Task? _parkedAtProbe;

    public ScenarioInstance? Instance { get; private set; }

    /// <summary>Whether it is to make no new instance, because a ramp has gone down.</summary>
    public bool IsRetired => _retired;

    public bool IsSettingUp => _isSettingUp;

    /// <summary>Whether its instance is in one of the scenario's own pauses.</summary>
    public bool IsPausing => Instance?.IsPausing == true;

    /// <summary>Whether its instance's scheduler has yet to answer the last probe.</summary>
    public bool IsProbed { get; private set; }

    /// <summary>Whether its iteration has done nothing but wait for <c>Stopping</c> since the last probe.</summary>
    public bool IsParked => _parkedAtProbe is { IsCompleted: false } parked && parked == Instance?.Context.Parked;

    private AgentRun Agent => load.Scenario.Agent;

    private bool IsInstanceWanted => load.WantsInstances && !_isInstanceRetired;

    /// <summary>Fires its instance's <c>Stopping</c>. That instance takes no more starts, even if the worker is recalled.</summary>
    public void Retire()
    {
        lock (_gate)
        {
            _retired = _isInstanceRetired = true;
            Instance?.SignalStopping();
        }
    }

    /// <summary>Undoes <see cref="Retire"/> for the instances to come, unless the worker has already left.</summary>
    public bool TryRecall()
    {
        lock (_gate)
        {
            _retired = _hasLeft;
            return !_hasLeft;
        }
    }

    public void Probe()
    {
        _parkedAtProbe = Instance?.Context.Parked;
        IsProbed = Instance is not null;
        Instance?.Host.Inbox.Post(() => IsProbed = false);
    }

    public async Task Work()
    {
        var (wasSpent, hasFailed) = (false, false);
        for (var first = true; first || await BackOff(pauses: !wasSpent, hasFailed); first = false)
        {
            var instance = new ScenarioInstance(load.Scenario, load.NextInstanceNumber());
            lock (_gate)
            {
                (Instance, _isInstanceRetired) = (instance, _retired);
            }

            // Either this sees that starts have ended, or whoever ends them sees the instance.
            Interlocked.MemoryBarrier();
            if (_isInstanceRetired || load.HaveStartsEnded)
            {
                instance.SignalStopping();
            }

            _isSettingUp = true;
            load.OnSetUpBegan(this);
            await instance.Host.Scheduler.RunScenario(() => Live(instance, first));
            (Instance, wasSpent, hasFailed) = (null, instance.IsSpent, instance.IsBroken || !_wasSetUp);
        }
    }

    private async Task Live(ScenarioInstance instance, bool first)
    {
        var start = Agent.Clock.Now;
        _timeToGetGoing = first ? start - _madeAt : 0;
        var wanted = IsInstanceWanted;
        var setUp = wanted ? await instance.Run(FailureStep.SetUp, start) : Outcome.Cancelled;
        var isReady = setUp == Outcome.Ok && IsInstanceWanted;
        (_isSettingUp, _wasSetUp) = (false, setUp == Outcome.Ok);

        // Counted first, since the end of the last SetUp starts the clock.
        load.CountReady(isReady ? 1 : 0);
        load.OnSetUpEnded(this, setUp, first);
        if (isReady)
        {
            instance.BrokeWhileIdle = () => load.Withdraw(this);
            await load.Begun;
            await Iterate(instance);
            load.CountReady(-1);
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
        while (!instance.IsBroken && !instance.IsSpent && !_isInstanceRetired && await load.NextStart(this) is { } start)
        {
            if (start.Queued is { } queued)
            {
                // Waiting for a free instance is no lateness, but waiting for Swarm to make this one was.
                Agent.Statistics.RecordLateness(clock.Now - start.Due - Math.Max(0, queued - _timeToGetGoing));
                _timeToGetGoing = 0;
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

            // It ends on the scenario's scheduler. Where that is exclusive it cannot end before this waits, so no task is needed to resume.
            var outcome = await iteration.ConfigureAwait(load.Scenario.Layout != SchedulerLayout.Exclusive);
            _failuresInARow = outcome == Outcome.Ok ? 0 : _failuresInARow;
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
    private async Task<bool> BackOff(bool pauses, bool hasFailed)
    {
        if (pauses && IsInstanceWanted)
        {
            var pause = TimeSpan.FromMilliseconds(Math.Min(LongestBackOffMs, FirstBackOffMs * Math.Pow(2, _failuresInARow++)));
            var began = Agent.Clock.Now;
            await Task.WhenAny(Task.Delay(pause, Agent.Clock.Time), load.NoMoreInstances);

            // A sound instance comes here too when the starts have run out a moment before they are declared ended.
            if (hasFailed)
            {
                load.OnBackedOff(began);
            }
        }

        var isWanted = load.TakesReplacement();
        lock (_gate)
        {
            _hasLeft = _retired || !isWanted;
            return !_hasLeft;
        }
    }
}
