using Swarm.Agent.Catalog;
using Swarm.Agent.Configuration;
using Swarm.Results;

namespace Swarm.Agent.Planning;

/// <summary>Turns a command into a run that the engine can trust, or refuses it with every problem at once.</summary>
internal static class Planner
{
    private static readonly Setting[] Sizes =
        [LoadSettings.Instances, LoadSettings.Iterations, LoadSettings.Rate, LoadSettings.Stages, LoadSettings.Shape];

    /// <param name="invocation">Its arguments are the scenarios.</param>
    /// <param name="load">If given, it takes the place of whatever load the sources say, and a mix shares it.</param>
    /// <exception cref="UsageException">Something is wrong, here or in what the invocation had gathered before.</exception>
    public static PreparedRun Plan(Invocation invocation, LoadPlan? load = null)
    {
        var problems = invocation.Problems;
        var sources = new SettingSources(invocation);
        var settings = Layer.Merge(sources.OfRun);
        var mix =
            Mix.Read(invocation.Arguments.Count > 0 ? invocation.Arguments : settings.List(PlanSettings.Mix), sources.Catalog, problems);

        var isShared = mix.Scenarios.Count > 1 && (mix.IsWeighted || load is not null || Sizes.Any(invocation.Settings.Has));
        var drafts = mix.Scenarios.Select(scenario => LoadDraft.Of(isShared ? sources.OfRun : sources.Of(scenario), invocation)).ToList();
        var named = mix.Scenarios.Select((scenario, index) => new ScenarioPlan(
            scenario.Name,
            isShared ? Share(load ?? drafts[index].ToPlan("The mix", mix.Weights.Sum(), problems), mix, index, problems)
                : load ?? drafts[index].ToPlan(scenario.Name, 1, problems))).ToList();

        List<ScenarioPlan> plans = [.. named, .. Supporters.Of(named, sources, problems)];
        var running = plans.ConvertAll(plan => sources.Catalog.Get(plan.Name));
        OptionValues.CheckKeys(sources, running, problems);
        if (running.Count == 0)
        {
            LoadDraft.Of(sources.OfRun, invocation).ToPlan("The load", 1, problems);
        }

        // Where the scenarios of a mix differ, each gets at least the warm-up and grace it asks for, and the lowest error limit holds.
        var own = mix.Scenarios.Select(scenario => Layer.Merge(sources.Of(scenario))).ToList();
        var plan = new RunPlan
        {
            Seed = settings.Get(PlanSettings.Seed) ?? NewSeed(settings),
            Scenarios =
                [.. plans.Zip(running, (part, scenario) => part with { Options = OptionValues.Of(scenario, sources.Of(scenario)) })],
            Warmup = drafts.Max(draft => draft.Warmup) ?? TimeSpan.Zero,
            Grace = own.Max(values => (TimeSpan?)(values.Get(PlanSettings.Grace) ?? RunPlan.DefaultGrace)) ?? RunPlan.DefaultGrace,
            Limits = [.. running.SelectMany(scenario => ThresholdList.Of(sources.Of(scenario))).DistinctBy(limit => limit.Expression)],
            AbortOnBreach = settings.Get(PlanSettings.AbortOnBreach),
            MaxErrors = own.Min(values => values.Get(PlanSettings.MaxErrors)),
        };
        return RequestCheck.Prepare(invocation, new RunRequest(plan, BesidePlan(settings, invocation.App)));
    }

    /// <summary>
    /// Readies a stored run to run again. Flags beat what was stored. Variables and the file give only what was not: secrets, and how
    /// the run is watched.
    /// </summary>
    /// <exception cref="UsageException">A secret is missing, or the run does not fit this agent's scenarios.</exception>
    public static PreparedRun Replan(Invocation invocation, RunRequest stored)
    {
        var problems = invocation.Problems;
        var fileChoice = stored.Settings.Values.Where(value =>
            value.Setting == GeneralSettings.Env.Name || (value.Setting == GeneralSettings.Config.Name && File.Exists(value.Text)));
        var choice = new SettingValues([.. fileChoice]).Under(invocation.Variables);

        // The file need not be at hand: the stored run has all of it but the secrets.
        var hasFile = ConfigFile.Find(choice.Under(invocation.Flags)) is not null;
        var sources = new SettingSources(invocation with { Variables = hasFile ? choice : invocation.Variables });
        var running = stored.Plan.Scenarios.Select(plan => sources.Catalog.Find(plan.Name, problems)).OfType<ScenarioInfo>().ToList();
        problems.ThrowIfAny();
        OptionValues.CheckKeys(sources, running, problems);

        var flags = invocation.Flags;
        var thresholds = ThresholdList.Merge(stored.Plan.Limits, flags.List(PlanSettings.Thresholds));
        var plan = stored.Plan with
        {
            Seed = flags.Get(PlanSettings.Seed) ?? stored.Plan.Seed,
            Scenarios =
                [.. stored.Plan.Scenarios.Zip(running, (part, scenario) => HiddenValues.Restore(part, scenario, sources, problems))],
            Warmup = flags.Get(PlanSettings.Warmup) ?? stored.Plan.Warmup,
            Grace = flags.Get(PlanSettings.Grace) ?? stored.Plan.Grace,
            Limits = thresholds,
            MaxErrors = flags.Get(PlanSettings.MaxErrors) ?? stored.Plan.MaxErrors,
        };
        var settings = HiddenValues.Restore(stored.Settings, Layer.Merge(sources.OfRun), flags, invocation.App, problems);
        return RequestCheck.Prepare(invocation, new RunRequest(plan, BesidePlan(settings.Under(flags), invocation.App)));
    }

    // Shards that are started apart must agree on the seed, or their results could not be merged. Others get one that is short to type.
    private static long NewSeed(SettingValues settings) => settings.Has(GeneralSettings.Shard) ? 1 : Random.Shared.Next(1, 1_000_000_000);

    private static LoadPlan Share(LoadPlan load, Mix mix, int index, Problems problems)
    {
        var least = (int)Math.Ceiling((double)mix.Weights.Sum() / mix.Weights.Min());
        if (Math.Min(load.PlannedInstances, load.Iterations ?? long.MaxValue) < least && !problems.Refused.Overlaps(Sizes))
        {
            var what = load.PlannedInstances < least ? "instances" : "iterations";
            problems.Add($"The mix has too few {what} to give every scenario its share. These weights need at least {least}.");
        }

        return load with { Share = new MixShare(mix.Weights, index) };
    }

    private static SettingValues BesidePlan(SettingValues settings, AppDefinition app)
    {
        var names = app.Settings.Except(LoadSettings.Group.Settings).Except(PlanSettings.Group.Settings)
            .Select(setting => setting.Name).ToHashSet();
        return new SettingValues([.. settings.Values.Where(value => names.Contains(value.Setting) || OptionValues.IsForServer(value))]);
    }
}
