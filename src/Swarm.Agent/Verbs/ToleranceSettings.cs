using Swarm.Agent.Configuration;
using Swarm.Reports.Comparison;
using Swarm.Results;

namespace Swarm.Agent.Verbs;

/// <summary>The flags with which <c>compare</c> and <c>trend</c> are told what a regression is.</summary>
internal static class ToleranceSettings
{
    public static readonly Setting<double?> Share = new(
        "tolerance", "PERCENT", "How much worse a percentile, error rate or throughput may get. Default: 15%.", ParseShare);

    public static readonly Setting<TimeSpan?> Floor = Setting.Duration(
        "floor", "A change of time up to this is never a regression. Default: 0.5ms.", allowZero: true);

    public static Tolerance Of(SettingValues values) =>
        new(values.Get(Share) ?? Tolerance.Default.Share, values.Get(Floor)?.TotalMilliseconds ?? Tolerance.Default.FloorMs);

    private static double? ParseShare(string text) => text.TrimEnd().EndsWith('%')
        ? Quantities.ParseNumber(text.TrimEnd()[..^1]) / 100
        : throw new FormatException($"\"{text}\" has no percent sign. Write it like 15%.");
}
