using Swarm.Core.Instances;
using Swarm.Core.Scenarios;
using Swarm.Core.Timing;
using Swarm.Core.Workers;
using Swarm.Results;

namespace Swarm.Core.Runs;

/// <summary>
/// Hosts one shard of a run's instances in this process. Each phase runs on a thread of its own, which also paces starts.
/// </summary>
internal sealed class LocalLoadHost : ILoadHost
{
    private const int InstancesWorthACollection = 1000;
    private static readonly TimeSpan BlackboardPatience = TimeSpan.FromSeconds(20);

    private readonly AgentRun _agent;
    private readonly List<ScenarioRun> _scenarios;
    private readonly RunHooks _hooks;
    private readonly LoadDriver _supporting;
    private readonly LoadDriver _main;
    private readonly CutOffIterations[] _cutOff;
    private SnapshotPump? _pump;
    private Task? _pumping;

    public LocalLoadHost(IServiceProvider services, RunPlan plan, IScenarioSource scenarios, LoadHostOptions options)
    {
        _agent = new AgentRun(services, plan, options);
        _scenarios = [.. plan.Scenarios.Select((scenario, index) => new ScenarioRun(_agent, index, scenarios.Resolve(scenario)))];
        var loads = _scenarios.Select(ScenarioLoad.Create).OfType<ScenarioLoad>().ToLookup(load => load.Scenario.Plan.IsSupporting);
        _hooks = new RunHooks(_agent, _scenarios);
        _supporting = new LoadDriver(_agent, [.. loads[true]]);
        _main = new LoadDriver(_agent, [.. loads[false]]);
        _cutOff = [.. _scenarios.Select(run => run.CutOff)];
        _agent.Statistics.LoadEndOf = index =>
            _main.Loads.FirstOrDefault(load => load.Scenario.Index == index)?.StartsEndedAt ?? long.MaxValue;
        Agents = [options.AgentName];
    }

    public IReadOnlyList<string> Agents { get; }

    public TimeSpan Lead => TimeSpan.FromMilliseconds(250);

    private SnapshotPump Pump => _pump ?? throw new InvalidOperationException("Attach a sink before the first phase.");

    public void Attach(IRunSink sink)
    {
        _pump = new SnapshotPump(_agent, _main.Loads, sink);
        _pumping = DedicatedThread.Run(_pump.Run);

        // With nobody to hear of it, load would be made for nothing. The error itself is thrown by the last phase.
        _pumping.ContinueWith(_ => Stop(), CancellationToken.None, TaskContinuationOptions.ExecuteSynchronously, TaskScheduler.Default);
    }

    public Task Advance(RunPhase phase) => DedicatedThread.Run(() => Enter(phase));

    public void Stop() => _agent.RequestStop();

    /// <summary>Stops with no more grace than this, as an agent must that nobody controls any more.</summary>
    public void StopWithin(TimeSpan grace)
    {
        _agent.ShortenGrace(grace);
        Stop();
    }

    public TimeSpan ReadClock() => _agent.Clock.ElapsedAt(_agent.Clock.Now);

    public void Steer(IReadOnlyList<LevelOrder> orders)
    {
        foreach (var order in orders)
        {
            var own = _main.Loads.Concat(_supporting.Loads).FirstOrDefault(load => load.Scenario.Name == order.Scenario);
            own?.Steer(order.Level, order.From);
        }
    }

    private void Enter(RunPhase phase)
    {
        switch (phase)
        {
            case RunPhase.BeforeRun:
                _hooks.BeforeRun();
                break;
            case RunPhase.Support:
                _scenarios.ForEach(scenario => scenario.ReadFeeds());
                _supporting.SetUp();
                _supporting.Begin();
                break;
            case RunPhase.SetUp:
                _main.SetUp();
                CollectAfterSetUp();
                break;
            case RunPhase.Load:
                Array.ForEach(_cutOff, cutOff => cutOff.Longest.Start());
                Pump.StartClock();
                _main.Begin();
                _main.Pace(beside: _supporting.Loads);
                _main.WindDown();
                Pump.DrainedAt = _main.Loads.Select(load => load.DrainedAt).DefaultIfEmpty(0).Max();
                AskBlackboard(cutOff => cutOff.Publish());
                break;
            case RunPhase.EndSupport:
                DecideCutOff();
                _supporting.Stop();
                _supporting.Pace(beside: []);
                _supporting.WindDown();
                break;
            case RunPhase.AfterRun:
                _hooks.AfterRun();
                break;
            case RunPhase.Finish:
                Pump.Finish();
                _pumping?.GetAwaiter().GetResult();
                break;
        }
    }

    private void DecideCutOff()
    {
        AskBlackboard(cutOff => cutOff.Decide());
        if (_cutOff.Sum(cutOff => cutOff.GiveUp()) > 0)
        {
            _agent.Notify(new Notice(
                NoticeKind.Invalid,
                "The blackboard was out of reach, so Swarm cannot tell whether the iterations that were cut off had failed."));
        }
    }

    // A blackboard that does not answer is on a silo that is lost, which makes the run invalid by itself.
    private void AskBlackboard(Func<CutOffIterations, Task> ask) => Task.WaitAny([Task.WhenAll(_cutOff.Select(ask))], BlackboardPatience);

    // What bots held while they queued to connect has reached the oldest generation, and is about an eighth of their memory. Collected
    // here, before the clock starts, it costs the measured time no pause.
    private void CollectAfterSetUp()
    {
        if (_main.Loads.Sum(load => load.WorkerCount) >= InstancesWorthACollection)
        {
            GC.Collect(GC.MaxGeneration, GCCollectionMode.Aggressive, blocking: true, compacting: true);
        }
    }
}
