using Swarm.Results;

namespace Swarm.Agent.Configuration;

/// <summary>The settings that go into a run's plan beside its load.</summary>
internal static class PlanSettings
{
    public static readonly Setting<string> Set =
        new(
            "set",
            "KEY=VALUE",
            "Set a scenario's option. Scenario:Key names one scenario's; Server:Key goes to the local backend.",
            text => text)
        { Shape = SettingShape.Map, Key = "options" };

    public static readonly Setting<Threshold> Thresholds =
        new("threshold", "LIMIT", "Fail the run unless this holds, such as \"Ping p99 < 100ms\".", ParseThreshold)
        { Shape = SettingShape.List, Key = "thresholds" };

    public static readonly Setting<bool> AbortOnBreach = Setting.Switch("abort-on-breach", "Stop as soon as a threshold is broken.");

    public static readonly Setting<long?> MaxErrors = Setting.LongCount("max-errors", "Stop and fail the run at this many errors.");

    public static readonly Setting<TimeSpan?> Warmup =
        Setting.Duration("warmup", "Run this long first, and report it apart.", allowZero: true);

    public static readonly Setting<TimeSpan?> Grace =
        Setting.Duration("grace", "How long running iterations may go on once starts have ended (30s).", allowZero: true);

    public static readonly Setting<long?> Seed =
        Setting.LongCount("seed", "Seeds every random choice (a new seed each run).", long.MinValue);

    public static readonly Setting<int?> SupportedBy = Setting.Count(
        "supported-by", "Keep N instances of another scenario standing for the whole run; 0 for none.", 0, LoadSettings.MaxInstances) with
    { Shape = SettingShape.Map, ValueName = "SCENARIO=N" };

    /// <summary>Only in the file. On the command line, it is the arguments.</summary>
    public static readonly Setting<string> Mix =
        Setting.Text("mix", "SCENARIO[:WEIGHT]", "What to run when the command names no scenario.") with { Shape = SettingShape.List };

    public static readonly SettingGroup Group =
        new("Scenarios and verdict", [Set, Thresholds, AbortOnBreach, MaxErrors, Warmup, Grace, Seed, SupportedBy]);

    /// <summary>What one scenario's block in the file may hold.</summary>
    public static readonly IReadOnlyList<Setting> OfScenario =
        [.. LoadSettings.Group.Settings, Set, Thresholds, MaxErrors, Warmup, Grace, SupportedBy];

    private static Threshold ParseThreshold(string text)
    {
        // Text that was copied from a wiki has no-break spaces, and no operation's name would match them.
        return ThresholdParser.Parse(text.Replace('\u00a0', ' '));
    }
}
