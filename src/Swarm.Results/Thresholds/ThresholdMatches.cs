using System.Text.RegularExpressions;

namespace Swarm.Results;

/// <summary>
/// The watches of one threshold: its own, or if its name holds a <c>*</c>, one for each name that matches. If something was measured
/// under the very name, <c>*</c> included, the threshold is on that alone.
/// </summary>
internal sealed class ThresholdMatches(ThresholdWatch own)
{
    private readonly OrderedDictionary<string, ThresholdWatch> _matches = [];

    private readonly Regex? _pattern = own.Threshold.Subject.Split('*') is { Length: > 1 } parts
        ? new Regex($@"\A{string.Join(".*", parts.Select(Regex.Escape))}\z", RegexOptions.Singleline | RegexOptions.NonBacktracking)
        : null;

    /// <summary>Every watch that must be given the run's next second, which <paramref name="run"/> holds already.</summary>
    public IEnumerable<ThresholdWatch> Following(RunTotals run)
    {
        if (_pattern is not null && !IsNamedExactly(run))
        {
            foreach (var name in NamesIn(run).Where(name => !_matches.ContainsKey(name) && _pattern.IsMatch(name)))
            {
                _matches.Add(name, own.ForMatch(name));
            }
        }

        return [own, .. _matches.Values];
    }

    /// <summary>The watches that count. With no match that is the threshold's own, which has no data.</summary>
    public IEnumerable<ThresholdWatch> Judged(RunTotals run)
    {
        List<ThresholdWatch> matches = [.. Following(run).Skip(1).Where(watch => HasFigure(watch, run))];
        return matches.Count == 0 || IsNamedExactly(run) ? [own] : matches;
    }

    // Pushes and counters have no time, so "* p99 < 1s" is not about them. A call that only ever failed has none either, but counts.
    private static bool HasFigure(ThresholdWatch watch, RunTotals run) => watch.Threshold switch
    {
        { IsTime: true } => watch.Find(run) is { Times: not null } or { ErrorTimes: not null },
        { Figure: Figure.Errors } => watch.Find(run) is { Count: > 0 } or { Errors: > 0 },
        { IsOfSequence: true } => watch.Find(run) is { Sequence: not null },
        { IsOfTicks: true } => watch.Find(run) is { Ticks: not null },
        _ => true,
    };

    private bool IsNamedExactly(RunTotals run) => NamesIn(run).Contains(own.Threshold.Subject);

    private IEnumerable<string> NamesIn(RunTotals run) => own.Threshold.IsOnGauge
        ? run.Gauges.Where(gauge => IsMeant(gauge.Value)).Select(gauge => gauge.Key)
        : run.Operations.Measured.Where(operation => own.Threshold.Covers(operation.Scenario)).Select(operation => operation.Name);

    // "* max < 100" is about the scenario's gauges. It must not break on the bytes of a backend that happens to be watched.
    private bool IsMeant(GaugeTotals gauge) => gauge.Watched is not { } watched
        ? own.Threshold.Unit == ""
        : own.Threshold.Subject == watched.GaugeName()
            || own.Threshold.Subject == $"* {watched.Figure}"
            || (own.Threshold.Unit == watched.Unit && (watched.Unit != "" || !watched.IsUnasked));
}
