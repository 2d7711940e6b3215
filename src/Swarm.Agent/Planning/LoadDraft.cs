using Swarm.Agent.Configuration;
using Swarm.Results;

namespace Swarm.Agent.Planning;

/// <summary>A load while its sources are laid one over another. A source replaces what it contradicts and keeps the rest.</summary>
internal sealed record LoadDraft
{
    public int? Instances { get; init; }

    public double? Rate { get; init; }

    public bool Poisson { get; init; }

    public IReadOnlyList<Ramp> Ramps { get; init; } = [];

    public ChosenShape? Shape { get; init; }

    public long? Iterations { get; init; }

    public TimeSpan? Duration { get; init; }

    public TimeSpan? Warmup { get; init; }

    private bool IsRate => Rate is not null || Ramps.Any(ramp => ramp.IsRate) || Shape?.Unit == LoadUnit.StartsPerSecond;

    private TimeSpan RampTime => Ramps.Aggregate(TimeSpan.Zero, (total, ramp) => total + ramp.Stage.Duration);

    private TimeSpan? OwnLength => Ramps.Count > 0 ? RampTime : Shape?.Length;

    /// <param name="layers">Weakest first.</param>
    /// <param name="invocation">Has the app's shapes, and gets a problem if a layer names none of them.</param>
    public static LoadDraft Of(IEnumerable<Layer> layers, Invocation invocation) =>
        layers.Aggregate(new LoadDraft(), (weaker, layer) => weaker.Under(layer.Values, invocation));

    /// <param name="owner">Whose load it is, for messages.</param>
    /// <param name="fewestInstances">How many instances loop if nobody said.</param>
    /// <param name="problems">Gets what does not fit together.</param>
    public LoadPlan ToPlan(string owner, int fewestInstances, Problems problems)
    {
        if (!problems.Refused.Overlaps(LoadSettings.Group.Settings))
        {
            Flaws().ToList().ForEach(flaw => problems.Add($"{owner}: {flaw}"));
        }

        var firstLevel = IsRate ? Rate ?? 0 : Instances ?? (Ramps.Count > 0 ? 0 : fewestInstances);
        var shape = ((Duration ?? Shape?.Length) is { } length ? Shape?.Survey(length, problems) : null)
            ?? new StagedShape(firstLevel, [.. Ramps.Select(ramp => ramp.Stage)]);
        LoadPlan plan = IsRate ? new RatePlan(shape) { Poisson = Poisson, MaxInstances = Instances } : new LoopingPlan(shape);
        var hasEnd = Duration is not null || plan.Length is not null;
        return plan with { Duration = Duration, Iterations = Iterations ?? (hasEnd ? null : plan.PlannedInstances) };
    }

    private LoadDraft Under(SettingValues values, Invocation invocation)
    {
        var given = new LoadDraft
        {
            Instances = values.Get(LoadSettings.Instances),
            Rate = values.Get(LoadSettings.Rate),
            Ramps = values.List(LoadSettings.Stages),
            Shape = values.Get(LoadSettings.Shape) is { } name ? ChosenShape.Find(name, invocation.App, invocation.Problems) : null,
            Iterations = values.Get(LoadSettings.Iterations),
            Duration = values.Get(LoadSettings.Duration),
        };
        var kept = KeptBeside(given);
        return new LoadDraft
        {
            Instances = given.Instances ?? kept.Instances,
            Rate = given.Rate ?? kept.Rate,
            Ramps = given.Ramps.Count > 0 ? given.Ramps : kept.Ramps,
            Shape = given.Shape ?? kept.Shape,
            Iterations = given.Iterations ?? kept.Iterations,
            Duration = given.Duration ?? kept.Duration,
            Poisson = values.Has(LoadSettings.Poisson) ? values.Get(LoadSettings.Poisson) : kept.Poisson,
            Warmup = values.Get(PlanSettings.Warmup) ?? kept.Warmup,
        };
    }

    private LoadDraft KeptBeside(LoadDraft given)
    {
        // A count of looping instances must not turn into a cap that throttles a rate, nor a cap into a count.
        var cap = IsRate && given.IsRate ? Instances : null;
        var kept = this;
        if (given.Ramps.Count > 0 || given.Shape is not null)
        {
            // A shape with no length of its own lasts as long as what it replaces.
            var length = given.Shape is { Length: null } ? Duration ?? OwnLength : null;
            kept = new LoadDraft { Instances = cap, Poisson = Poisson && given.IsRate, Duration = length, Warmup = Warmup };
        }
        else if (given.Rate is not null || (given.Instances is not null && !IsRate))
        {
            // A steady level takes the place of ramps or a shape, and lasts as long as they would have.
            kept = this with { Instances = cap, Ramps = [], Shape = null, Duration = Duration ?? OwnLength };
        }

        if (given.Iterations is { } iterations && given.Duration is null)
        {
            // "-i 1" is a quick check: it should not set up hundreds of instances, or warm up for a minute.
            var tooMany = !kept.IsRate && kept.Instances > iterations;
            var duration = (given.Shape ?? kept.Shape) is { Length: null } ? kept.Duration : null;
            return kept with { Duration = duration, Warmup = null, Instances = tooMany ? (int)iterations : kept.Instances };
        }

        return given.Duration is null ? kept : kept with { Iterations = null };
    }

    private IEnumerable<string> Flaws()
    {
        if (Shape is not null && (Rate is not null || Ramps.Count > 0 || (Instances is not null && !IsRate)))
        {
            yield return $"the shape {Shape.Name} sets the level of the load. Leave out --rate, --stage and a number of looping instances.";
        }

        if (Shape is { Length: null } && Duration is null)
        {
            yield return $"the shape {Shape.Name} has no length of its own. Add --duration.";
        }

        if (IsRate && Ramps.Any(ramp => !ramp.IsRate && ramp.Stage.Target > 0))
        {
            yield return "the load is a rate, but a stage ramps instances. Give every stage a rate, like 30s:100/s, "
                + "or give none and no --rate.";
        }

        if (IsRate && Shape is null && Ramps.Count == 0 && Duration is null && Iterations is null)
        {
            yield return "a rate needs an end. Add --duration or --iterations.";
        }

        if (Poisson && !IsRate)
        {
            yield return "--poisson spaces the starts of a rate, and there is none. Add --rate.";
        }

        if (Ramps.Count > 0 && Duration is null && RampTime == TimeSpan.Zero)
        {
            yield return "the stages take no time. Give one a length, or add --duration.";
        }

        if (RampTime > Quantities.LongestDuration)
        {
            yield return $"the stages together are longer than the limit of {Quantities.LongestDuration.Days} days.";
        }

        if (Ramps.Count > 0 && Ramps.All(ramp => ramp.Stage.Target == 0) && (IsRate ? Rate : Instances) is null)
        {
            yield return "every stage is at 0, so nothing would start. Raise one.";
        }
    }
}
