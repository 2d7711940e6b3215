using Swarm.Agent.Configuration;
using Swarm.Results;

namespace Swarm.Agent.Verbs.Capacity;

/// <summary>The flags of <c>capacity</c>.</summary>
internal static class CapacitySettings
{
    public static readonly Setting<bool?> ByRate =
        new("by", "rate|instances", "What to raise (the rate, unless --from or --to is a plain number).", text => ParseKind(text));

    public static readonly Setting<Level> From =
        new("from", "LEVEL", "The first level: a rate like 100/s, or instances (10).", Level.Parse);

    public static readonly Setting<Level> To = new("to", "LEVEL", "The highest level to try (no limit).", Level.Parse);

    public static readonly Setting<double?> Precision =
        new("precision", "PERCENT", "Stop when the limit is known this closely (5%).", text => ParsePrecision(text));

    public static readonly Setting<TimeSpan?> Step =
        LoadSettings.Duration with { Description = "How long each level is held, after a warm-up of 1s (10s)." };

    public static readonly Setting<TimeSpan?> Pause =
        Setting.Duration("pause", "How long the backend may recover after a level that broke (2s).", allowZero: true);

    public static readonly Setting<int?> Cap =
        LoadSettings.Instances with { Description = "When raising the rate, the most instances that may be alive (as many as fit)." };

    public static readonly IReadOnlyList<Setting> All = [ByRate, From, To, Precision, Step, Pause, Cap, LoadSettings.Poisson];

    public static CapacityRange RangeOf(SettingValues values, Problems problems)
    {
        var (from, to) = (values.Get(From), values.Get(To));
        var isRate = values.Get(ByRate) ?? from?.IsRate ?? to?.IsRate ?? true;
        if (from?.IsRate == !isRate || to?.IsRate == !isRate)
        {
            problems.Add("--by, --from and --to must agree. Write rates, like 100/s, or numbers of instances, like 100.");
        }
        else if (from?.Value > to?.Value)
        {
            problems.Add("--from is above --to. Swap them.");
        }

        if (!isRate && (values.Has(Cap) || values.Get(LoadSettings.Poisson)))
        {
            problems.Add("--instances and --poisson are for a search by rate. Bound a search by instances with --from and --to.");
        }

        var highest = to?.Value ?? (isRate ? LoadSettings.HighestRate : LoadSettings.MaxInstances);
        return new CapacityRange(isRate, from?.Value ?? Math.Min(10, highest), highest, values.Get(Precision) ?? 0.05);
    }

    public static LoadPlan LoadAt(double level, CapacityRange range, SettingValues values)
    {
        LoadPlan load = range.IsRate
            ? new RatePlan(level) { MaxInstances = values.Get(Cap), Poisson = values.Get(LoadSettings.Poisson) }
            : new LoopingPlan((int)level);
        return load with { Duration = values.Get(Step) ?? TimeSpan.FromSeconds(10) };
    }

    private static bool ParseKind(string text) => text.Trim().ToUpperInvariant() switch
    {
        "RATE" => true,
        "INSTANCES" or "USERS" => false,
        _ => throw new FormatException($"\"{text}\" is neither rate nor instances."),
    };

    private static double ParsePrecision(string text) =>
        text.EndsWith('%') && Quantities.ParseNumber(text[..^1]) is >= 1 and <= 100 and var percent
        ? percent / 100
        : throw new FormatException($"\"{text}\" is not a precision. Write 1% to 100%.");
}
