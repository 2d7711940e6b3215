using System.Text.Json;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Planning;
using Swarm.Core.Load;
using Swarm.Core.Runs;
using Swarm.Results;

namespace Swarm.Agent.Steering;

/// <summary>Steers one run for whoever has been let in: it checks a request, tells the agents and records it. Thread-safe.</summary>
internal sealed class Helm
{
    private const int MaxChanges = 1000;
    private const string Ended = "The run's starts have ended, so its load cannot be changed any more.";

    private readonly Lock _gate = new();
    private readonly PreparedRun _run;
    private readonly ILoadHost _host;
    private readonly RunController _controller;
    private readonly Terminal _terminal;
    private readonly SteeredSizes _sizes;
    private readonly List<SteeredLoad> _loads;
    private bool _isClosed;

    public Helm(PreparedRun run, ILoadHost host, RunController controller, Terminal terminal)
    {
        (_run, _host, _controller, _terminal, _sizes) = (run, host, controller, terminal, new SteeredSizes(run));
        var shapes = new ServiceCollection();
        foreach (var (name, shape) in run.App.LoadShapes)
        {
            shapes.AddKeyedSingleton(name, shape);
        }

        using var provider = shapes.BuildServiceProvider();
        _loads =
        [
            .. run.Request.Plan.Named
                .GroupBy(scenario => scenario.Load.Share is null ? scenario.Name : "")
                .Select(together => new SteeredLoad([.. together], run.Request.Plan.Warmup, provider)),
        ];
    }

    /// <param name="json">A <see cref="SteeringRequest"/>.</param>
    public SteeringAnswer Steer(string json)
    {
        try
        {
            return Steer(JsonSerializer.Deserialize<SteeringRequest>(json, ResultJson.Compact) ?? new());
        }
        catch (JsonException error)
        {
            return new SteeringAnswer(false, $"The request cannot be read: {error.Message}");
        }
    }

    /// <summary>Does all that is asked, or nothing.</summary>
    public SteeringAnswer Steer(SteeringRequest request)
    {
        lock (_gate)
        {
            try
            {
                var changes = Carry(request);
                changes.ForEach(_controller.Record);
                var text = string.Join(' ', changes.Select(Describe));
                _terminal.WriteWrapped(SafeText.Escape(text), Tone.Heading);
                return new SteeringAnswer(true, text);
            }
            catch (Exception error) when (error is UsageException or LoadShapeException or OperationCanceledException)
            {
                return new SteeringAnswer(false, error is OperationCanceledException ? Ended : error.Message);
            }
        }
    }

    /// <summary>Nothing is recorded once this has returned, so the result can be taken.</summary>
    public void Close()
    {
        lock (_gate)
        {
            _isClosed = true;
        }
    }

    private static string Describe(PlanChange change) => change.Kind == PlanChangeKind.Note
        ? $"Noted at {Figures.Seconds(change.AtSeconds)}: \"{change.Text}\"."
        : $"Steered at {Figures.Seconds(change.AtSeconds)}: {change.Text}.";

    private static T? Read<T>(Setting<T> setting, string? text)
    {
        try
        {
            return text is null ? default : setting.Parse(text);
        }
        catch (FormatException error)
        {
            throw new UsageException($"{setting.Flag} {error.Message}");
        }
    }

    private static void Refuse(bool isWrong, string problem)
    {
        if (isWrong)
        {
            throw new UsageException(problem);
        }
    }

    private List<PlanChange> Carry(SteeringRequest request)
    {
        var note = Read(SteeringSettings.Note, request.Note);
        bool[] ways = [request.Rate is not null, request.Instances is not null, request.Step != 0, request.Hold, request.Stop];
        var asked = ways.Count(isAsked => isAsked);
        Refuse(asked > 1, "Give only one of --rate, --instances, --hold and --stop.");
        Refuse(asked == 0 && note is null, "Say what to change: --rate, --instances, --hold, --note or --stop.");
        Refuse(request.Stop && request.Scenario is not null, "--stop ends the whole run. Leave out --scenario, or lower its load.");
        Refuse(_isClosed, "The run has ended.");

        var soFar = _controller.Current();
        var wasStopped = soFar.Plan.Changes.Any(change => change.Kind == PlanChangeKind.Stop);
        var haveStartsEnded = wasStopped || soFar.StartsEndedSeconds is not null;
        Refuse(
            soFar.Plan.Changes.Count >= MaxChanges && (haveStartsEnded || !request.Stop),
            $"The run has had {Figures.Count(MaxChanges)} changes and notes, which is the most. It can still be stopped.");
        Refuse(asked == 1 && haveStartsEnded, Ended);

        var now = _host.ReadClock();
        List<PlanChange> changes = request.Stop ? [new PlanChange(now.TotalSeconds, PlanChangeKind.Stop, "stopped")]
            : asked == 1 ? SetLevels(request, about: now + _host.Lead)
            : [];
        return note is null ? changes : [new PlanChange(now.TotalSeconds, PlanChangeKind.Note, _run.Secrets.Redact(note)), .. changes];
    }

    private List<PlanChange> SetLevels(SteeringRequest request, TimeSpan about)
    {
        Refuse(
            _run.Request.Settings.Has(GeneralSettings.Shard),
            "This run is one shard, and shards that are started by hand share no clock on which to change together. "
            + "Steer a run with --local-agents or a cluster instead.");
        var given = Read(SteeringSettings.Rate, request.Rate) ?? Read(SteeringSettings.Instances, request.Instances);
        List<(SteeredLoad Load, double Level)> levels =
        [
            .. Choose(request, about).Select(load =>
                (load, given ?? (request.Hold ? load.LevelAt(about) : load.StepAt(about, isUp: request.Step > 0)))),
        ];
        levels.ForEach(steered => steered.Load.RequireAnEndAt(steered.Level, _host.Agents.Count));

        var supporters = _sizes.Raise(levels.Where(steered => !steered.Load.IsRate)
            .SelectMany(steered => steered.Load.Scenarios, (steered, scenario) => (scenario.Name, Instances: (int)steered.Level))
            .ToDictionary());

        // The moment is fixed only now, or on a busy machine the checks above would use up the time that the agents have to hear of it.
        var from = TimeSpan.FromMilliseconds(Math.Ceiling((_host.ReadClock() + _host.Lead).TotalMilliseconds));
        var changes = levels.ConvertAll(steered =>
            steered.Load.Keep(request.Hold ? steered.Load.LevelAt(from) : steered.Level, from, request.Hold));
        _host.Steer(
        [
            .. supporters.Select(supporter => new LevelOrder(supporter.Name, supporter.Load.PlannedInstances, from)),
            .. changes.SelectMany(change => change.Scenarios, (change, scenario) => new LevelOrder(scenario, change.Level ?? 0, from)),
        ]);
        return changes;
    }

    private List<SteeredLoad> Choose(SteeringRequest request, TimeSpan from)
    {
        var named = _loads.FindAll(load => request.Scenario is null
            || load.Scenarios.Any(scenario => scenario.Name.Equals(request.Scenario, StringComparison.OrdinalIgnoreCase)));
        var names = string.Join(", ", _loads.Select(load => load.Name));
        Refuse(named.Count == 0, $"The run has no scenario \"{request.Scenario}\" to steer. It has {names}.");
        Refuse(
            request.Scenario is not null && named[0].Scenarios.Count > 1,
            $"{named[0].Name} share one load by weight. Leave out --scenario, and give the level of the whole mix.");

        var fitting = named.FindAll(load => load.IsRate ? request.Instances is null : request.Rate is null);
        Refuse(fitting.Count == 0, named[0].IsRate
            ? $"{named[0].Name} runs at a rate, and makes the instances that it needs. Steer it with --rate."
            : $"{named[0].Name} runs looping instances, which have no rate to set. Steer it with --instances.");
        Refuse(fitting.Count > 1 && (request.Rate ?? request.Instances) is not null, $"Name one of {names} with --scenario.");

        var running = fitting.FindAll(load => !load.HasEndedBy(from));
        Refuse(running.Count == 0, Ended);
        return running;
    }
}
