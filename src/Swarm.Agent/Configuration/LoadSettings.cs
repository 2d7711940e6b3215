using Swarm.Results;

namespace Swarm.Agent.Configuration;

/// <summary>The settings that give a load its shape and length.</summary>
internal static class LoadSettings
{
    public const int MaxInstances = ShapePlan.HighestLevel;
    public const double HighestRate = ShapePlan.HighestLevel;

    public static readonly Setting<int?> Instances = Setting.Count(
        "instances", "How many instances loop (1). With a rate, the most that may be alive (as many as fit).", max: MaxInstances) with
    { Aliases = ["-u", "--users"] };

    public static readonly Setting<long?> Iterations =
        Setting.LongCount("iterations", "Stop starting after this many, over all instances and agents.") with { Aliases = ["-i"] };

    public static readonly Setting<TimeSpan?> Duration =
        Setting.Duration("duration", "Stop starting after this long, such as 30s or 1m30s.") with { Aliases = ["-d"] };

    public static readonly Setting<double?> Rate = new(
        "rate", "RATE", "Start iterations on a schedule, such as 200/s or 90/m, however slow the backend is.", text => ParseRate(text));

    public static readonly Setting<bool> Poisson = Setting.Switch("poisson", "Space the starts at random, as players do, not evenly.");

    public static readonly Setting<Ramp> Stages =
        new("stage", "TIME:TARGET", "Ramp to a number of instances (30s:100) or to a rate (1m:50/s).", ParseRamp)
        { Shape = SettingShape.List, Key = "stages" };

    public static readonly Setting<string> Shape =
        Setting.Text("shape", "NAME", "Follow a load shape that this agent has added with AddLoadShape.");

    public static readonly SettingGroup Group = new("Load", [Instances, Iterations, Duration, Rate, Poisson, Stages, Shape]);

    public static double ParseRate(string text, bool allowZero = false) => Quantities.ParseRate(text) switch
    {
        0 when !allowZero => throw new FormatException($"\"{text}\" would start nothing. Write more than 0."),
        > HighestRate => throw new FormatException(FormattableString.Invariant($"\"{text}\" is too high. The most is {HighestRate}/s.")),
        var rate => rate,
    };

    private static Ramp ParseRamp(string text)
    {
        if (text.Split(':') is not [var time, var target])
        {
            throw new FormatException($"\"{text}\" is not a stage. Write it like 30s:100 or 1m:50/s.");
        }

        var (level, isRate) = Level.Parse(target, allowZero: true);
        return new Ramp(new Stage(Quantities.ParseDuration(time), level), isRate);
    }
}

/// <summary>A stage as typed, which says whether its target is a rate or a number of instances.</summary>
internal sealed record Ramp(Stage Stage, bool IsRate);
