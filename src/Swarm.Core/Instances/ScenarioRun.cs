using System.Reflection;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Logging;
using Microsoft.Extensions.Logging.Abstractions;
using Swarm.Abstractions;
using Swarm.Core.Blackboard;
using Swarm.Core.Exploring;
using Swarm.Core.Scenarios;
using Swarm.Results;

namespace Swarm.Core.Instances;

/// <summary>What the instances of one scenario share, resolved once.</summary>
internal sealed class ScenarioRun
{
    private readonly Dictionary<FailureStep, Operation> _steps;
    private readonly ulong _seed;

    public ScenarioRun(AgentRun agent, int index, ScenarioFactory factory)
    {
        Agent = agent;
        Index = index;
        Factory = factory;
        Plan = agent.Plan.Scenarios[index];
        Layout = factory.Type.GetCustomAttribute<SchedulerLayoutAttribute>()?.Layout ?? SchedulerLayout.Exclusive;
        Log = agent.Services.GetService<ILoggerFactory>()?.CreateLogger(Name) ?? NullLogger.Instance;
        Metrics = new ScenarioMetrics(agent, index);
        Direction = agent.Services.GetService<Direction>() is { } direction && direction.Scenario == Name ? direction
            : factory.Script is { } script ? new Direction(Name) { ScriptOf = _ => script }
            : null;
        Iteration = new Operation(OperationKind.Iteration, Name);
        CutOff = new CutOffIterations(agent, index, Name);
        IsOpenEnded = Plan.IsSupporting || factory.Type.IsDefined(typeof(OpenEndedAttribute), inherit: true);
        var peakOfMix = Math.Min(Plan.Load.PlannedInstances, Plan.Load.Iterations ?? long.MaxValue);
        PlannedInstances = (int)Math.Max(1, new Portion(Plan.Load.Share, Shard.Whole).CountBelow(peakOfMix));
        _seed = SeededRandom.Derive((ulong)agent.Plan.Seed, Name);
        _steps = new[] { FailureStep.BeforeRun, FailureStep.SetUp, FailureStep.TearDown, FailureStep.AfterRun }
            .Where(step => factory.Type.GetMethod(step.ToString(), [typeof(ISwarmAgent)])?.DeclaringType != typeof(ScenarioBase))
            .ToDictionary(step => step, step => new Operation(OperationKind.Scope, $"{Name}.{step}"));
    }

    public AgentRun Agent { get; }

    public int Index { get; }

    public ScenarioPlan Plan { get; }

    public string Name => Plan.Name;

    public ScenarioFactory Factory { get; }

    public SchedulerLayout Layout { get; }

    public ILogger Log { get; }

    public IMetrics Metrics { get; }

    public Operation Iteration { get; }

    /// <summary>Null unless its moves are searched or scripted.</summary>
    public Direction? Direction { get; }

    public CutOffIterations CutOff { get; }

    /// <summary>Whether its iterations have no end of their own. A supporting scenario's may wait for work that never comes.</summary>
    public bool IsOpenEnded { get; }

    public int PlannedInstances { get; }

    /// <summary>Whether the scenario has either of the hooks that run once.</summary>
    public bool HasHooks => _steps.ContainsKey(FailureStep.BeforeRun) || _steps.ContainsKey(FailureStep.AfterRun);

    /// <summary>Reads the feeds that the scenario keeps, unless this process has them already. It blocks.</summary>
    public void ReadFeeds()
    {
        try
        {
            foreach (var problem in DeclaredFeeds.AreIn(Factory.Type) ? DeclaredFeeds.Read(Factory.Create()) : [])
            {
                Agent.Notify(new Notice(NoticeKind.Failed, problem, StopsRun: true));
            }
        }
        catch (Exception error)
        {
            Agent.Notify(new Notice(NoticeKind.Failed, $"{Name}'s feeds cannot be read: {error.Message}", StopsRun: true));
        }
    }

    /// <summary>What a step is timed under; null for one that the scenario does not override.</summary>
    public Operation? OperationOf(FailureStep step) => step == FailureStep.Run ? Iteration : _steps.GetValueOrDefault(step);

    /// <summary>An iteration's seed follows from its number alone; any other step's, from its instance's number.</summary>
    public ulong SeedOf(FailureStep step, int instance, long iteration) => step switch
    {
        FailureStep.Run => Direction?.ScriptOf(instance)?.RunSeed ?? SeededRandom.Derive(_seed, iteration),
        FailureStep.SetUp when Direction?.ScriptOf(instance)?.SetUpSeed is { } seed => seed,
        _ => SeededRandom.Derive(SeededRandom.Derive(_seed, step.ToString()), instance),
    };
}
