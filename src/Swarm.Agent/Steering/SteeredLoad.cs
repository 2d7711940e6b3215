using Swarm.Agent.Configuration;
using Swarm.Core.Load;
using Swarm.Results;

namespace Swarm.Agent.Steering;

/// <summary>A load that is steered as one: a scenario's, or that of a whole mix by weight. It mirrors the agents' timeline.</summary>
internal sealed class SteeredLoad(IReadOnlyList<ScenarioPlan> scenarios, TimeSpan warmup, IServiceProvider shapes)
{
    private const double StepFactor = 1.1;

    private readonly LoadTimeline _timeline =
        new(scenarios[0].Load, scenarios[0].Load.HasDueTimes ? LoadUnit.StartsPerSecond : LoadUnit.Instances, warmup, shapes);

    public IReadOnlyList<ScenarioPlan> Scenarios => scenarios;

    public string Name => string.Join(" + ", scenarios.Select(scenario => scenario.Name));

    public bool IsRate => _timeline.Unit == LoadUnit.StartsPerSecond;

    public bool HasEndedBy(TimeSpan time) => time >= _timeline.End;

    public double LevelAt(TimeSpan time)
    {
        var level = HasEndedBy(time) ? 0 : _timeline.SlopeFrom(time).From;
        return IsRate ? Math.Round(level, 5) : Math.Max(0, Math.Ceiling(level - 1e-9));
    }

    /// <summary>A tenth more or less than the level at that time, and at least one instance more or less.</summary>
    public double StepAt(TimeSpan time, bool isUp)
    {
        var level = LevelAt(time);
        var next = (isUp, IsRate) switch
        {
            (true, true) => level == 0 ? 1 : Rounded(level * StepFactor),
            (false, true) => Rounded(level / StepFactor),
            (true, false) => Math.Max(level + 1, Math.Round(level * StepFactor)),
            (false, false) => Math.Max(0, Math.Min(level - 1, Math.Round(level / StepFactor))),
        };
        return Math.Min(next, ShapePlan.HighestLevel);

        static double Rounded(double rate) => Math.Round(rate, rate switch { >= 100 => 0, >= 10 => 1, >= 1 => 2, _ => 5 });
    }

    /// <exception cref="UsageException">A count of iterations ends this load, and at this level some would never start.</exception>
    public void RequireAnEndAt(double level, int agents)
    {
        var portions = from scenario in scenarios
                       from index in Enumerable.Range(0, agents)
                       select Portion.Of(scenario.Load, new Shard(index, agents));
        var isStarved = IsRate ? level == 0 : portions.Any(portion => portion?.CountBelow((long)level) == 0);
        if (_timeline.End is null && isStarved)
        {
            throw new UsageException(
                $"{Name} ends after a number of iterations, and at {Describe(level)} some of them would never start. "
                + "Give it more, or stop the run.");
        }
    }

    public PlanChange Keep(double level, TimeSpan from, bool isHeld)
    {
        _timeline.Keep(level, from);
        var kind = IsRate ? PlanChangeKind.Rate : PlanChangeKind.Instances;
        return new PlanChange(from.TotalSeconds, kind, $"{Name} {(isHeld ? "held at" : "to")} {Describe(level)}")
        {
            Scenarios = [.. scenarios.Select(scenario => scenario.Name)],
            Level = level,
        };
    }

    private string Describe(double level) => IsRate ? Figures.Rate(level) : Figures.Count((long)level, "instance");
}
