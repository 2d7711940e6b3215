using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.DependencyInjection.Extensions;
using Swarm.Core.Health;
using Swarm.Core.Instances;
using Swarm.Core.Runs;
using Swarm.Core.Scenarios;
using Swarm.Results;

namespace Swarm.Core.Tests.Support;

/// <summary>Runs the real engine on a stepped clock.</summary>
[FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
internal abstract class EngineFixture : IScenarioSource
{
    private readonly Dictionary<string, Script> _scripts = [];

    protected SteppedClock Clock { get; } = new();

    protected TimeSpan Step { get; set; } = TimeSpan.FromMilliseconds(50);

    protected int BlockedThreads { get; set; }

    protected Shard Shard { get; set; } = Shard.Whole;

    /// <summary>The class whose attributes the engine reads.</summary>
    protected Type ScenarioType { get; set; } = typeof(Script);

    protected InstanceLimit InstanceLimit { get; set; } = new(100_000, InstanceLimitSource.Memory);

    protected IServiceCollection Services { get; } = new ServiceCollection();

    protected LocalLoadHost Host { get; private set; }

    protected RunController Controller { get; private set; }

    public ScenarioFactory Resolve(ScenarioPlan plan) => new(ScenarioType, _scripts[plan.Name].Copy);

    protected static TimeSpan Seconds(double seconds) => TimeSpan.FromSeconds(seconds);

    protected static OperationResult Row(RunResult result, string name) => result.Operations.Single(operation => operation.Name == name);

    protected ScenarioPlan Scenario(Script script, LoadPlan load, string name = "Play")
    {
        _scripts[name] = script;
        return new ScenarioPlan(name, load);
    }

    protected RunPlan Plan(Script script, LoadPlan load, params string[] thresholds) =>
        new() { Seed = 7, Scenarios = [Scenario(script, load)], Thresholds = thresholds };

    protected RunResult Run(Script script, LoadPlan load, params string[] thresholds) => Run(Plan(script, load, thresholds));

    protected RunResult Run(RunPlan plan)
    {
        // What the machine does meanwhile takes no time on the stepped clock.
        Services.TryAddSingleton<HealthFilter>(SteadyMachine.WithoutRealTime);
        return Clock.RunToEnd(() => Start(plan, Clock), Step, () => BlockedThreads);
    }

    protected Task<RunResult> Start(RunPlan plan, TimeProvider time)
    {
        var services = new ServiceCollection().Add(Services).AddSingleton(time).AddSwarmBots().BuildServiceProvider();
        Host = new LocalLoadHost(services, plan, this, new LoadHostOptions { Shard = Shard, InstanceLimit = InstanceLimit });
        Controller = new RunController(plan, Host);
        return Controller.Run();
    }
}
