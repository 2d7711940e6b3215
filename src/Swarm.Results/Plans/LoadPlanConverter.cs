using System.Text.Json;
using System.Text.Json.Serialization;

namespace Swarm.Results;

/// <summary>Stores every kind of <see cref="LoadPlan"/> as the one flat object of format version 1.</summary>
internal sealed class LoadPlanConverter : JsonConverter<LoadPlan>
{
    public override LoadPlan Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options)
    {
        var stored = JsonSerializer.Deserialize<Stored>(ref reader, options)!;
        if (stored.Stages.Any(stage => stage is null))
        {
            throw new JsonException("A stage of the plan is null.");
        }

        var shape = stored.Shape ?? (ShapePlan)new StagedShape(stored.Rate ?? stored.Instances, stored.Stages);
        LoadPlan plan = stored switch
        {
            { RerunStoppingAfter: { } stoppingAfter } => new RerunPlan(stored.Instances, stoppingAfter),
            { Rate: null } => new LoopingPlan(shape),
            _ => new RatePlan(shape) { Poisson = stored.Poisson, MaxInstances = stored.InstancesGrow ? null : stored.Instances },
        };
        return plan with
        {
            Iterations = stored.Iterations,
            Duration = stored.Duration,
            Share = stored.Share,
            FirstIteration = stored.FirstIteration,
            FirstInstance = stored.FirstInstance,
        };
    }

    public override void Write(Utf8JsonWriter writer, LoadPlan value, JsonSerializerOptions options)
    {
        var staged = value.Shape as StagedShape;
        var level = staged?.From ?? value.Shape.Peak;
        var stored = new Stored
        {
            Instances = (int)Math.Ceiling(level),
            Stages = staged?.Stages ?? [],
            Shape = value.Shape as NamedShape,
            Iterations = value.Iterations,
            Duration = value.Duration,
            Share = value.Share,
            FirstIteration = value.FirstIteration,
            FirstInstance = value.FirstInstance,
        };
        stored = value switch
        {
            RerunPlan rerun => stored with { RerunStoppingAfter = rerun.StoppingAfter },
            RatePlan rate => stored with
            {
                Instances = rate.PlannedInstances,
                InstancesGrow = rate.MaxInstances is null,
                Rate = level,
                Poisson = rate.Poisson,
            },
            _ => stored,
        };
        JsonSerializer.Serialize(writer, stored, options);
    }

    private sealed record Stored
    {
        public int Instances { get; init; } = 1;

        public double? Rate { get; init; }

        public bool Poisson { get; init; }

        public IReadOnlyList<Stage> Stages { get; init; } = [];

        public long? Iterations { get; init; }

        public TimeSpan? Duration { get; init; }

        public MixShare? Share { get; init; }

        public long FirstIteration { get; init; }

        public int FirstInstance { get; init; }

        public TimeSpan? RerunStoppingAfter { get; init; }

        [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingDefault)]
        public bool InstancesGrow { get; init; }

        [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingNull)]
        public NamedShape? Shape { get; init; }
    }
}
