using Swarm.Reports.Comparison;
using Swarm.Results;
using static System.FormattableString;

namespace Swarm.Reports.Trends;

/// <summary>An operation or a gauge, with each of its figures over the runs.</summary>
/// <param name="Name">As in the results.</param>
/// <param name="Kind">Null for a gauge.</param>
/// <param name="Lines">Those that any run has.</param>
internal sealed record TrendSubject(string Name, OperationKind? Kind, IReadOnlyList<TrendLine> Lines)
{
    // One error in a thousand is below what tells two runs apart.
    private const double ErrorFloor = 0.001;

    /// <summary>The operations and gauges of the last of <paramref name="runs"/>.</summary>
    public static IEnumerable<TrendSubject> AllOf(IReadOnlyList<TrendRun> runs, Tolerance tolerance) =>
        runs[^1].Totals.Operations.Where(row => row.Kind != OperationKind.Tick).Select(row => OfOperation(row, runs, tolerance))
            .Concat(runs[^1].Totals.Gauges.Where(gauge => !GaugeNames.BuiltIn.Contains(gauge.Name))
                .Select(gauge => OfGauge(gauge, runs, tolerance)))
            .Where(subject => subject.Lines.Count > 0);

    private static TrendSubject OfOperation(OperationResult newest, IReadOnlyList<TrendRun> runs, Tolerance tolerance)
    {
        List<(TrendRun, double)> Points(Func<OperationResult, double?> figure) => PointsOf(
            runs,
            run => run.Operations.Where(row => (row.Kind, row.Name) == (newest.Kind, newest.Name)).Select(figure).FirstOrDefault());

        TrendLine Percentile(int percentile) => new(
            Invariant($"p{percentile}"),
            Points(row => row.Times is { } times && OperationComparer.HasTail(times, percentile) ? times.PercentileMs(percentile) : null),
            time => Figures.Milliseconds(time),
            WorseSide: 1,
            tolerance.Share,
            tolerance.FloorMs);

        var errors = Points(row => row.Count > 0 ? (double)row.Errors / row.Count : null);
        TrendLine[] lines =
        [
            Percentile(50),
            Percentile(90),
            Percentile(99),
            new("errors", errors, Change.WriteShare, WorseSide: 1, tolerance.Share, ErrorFloor),
            new(
                "throughput",
                Points(row => row.PerSecond),
                Change.WriteRate,
                WorseSide: newest.Kind == OperationKind.Iteration ? -1 : 0,
                tolerance.Share,
                Floor: 0),
        ];
        return new(newest.Name, newest.Kind, [.. lines.Where(line => line.Points.Any(point => point.Value > 0))]);
    }

    private static TrendSubject OfGauge(GaugeResult newest, IReadOnlyList<TrendRun> runs, Tolerance tolerance)
    {
        TrendLine Line(string figure, Func<GaugeResult, double?> level) => new(
            figure,
            PointsOf(runs, run => run.Gauges.FirstOrDefault(gauge => gauge.Name == newest.Name) is { } gauge ? level(gauge) : null),
            value => Figures.InUnit(value, newest.Unit ?? ""),
            WorseSide: 0,
            tolerance.Share,
            Floor: 0);

        TrendLine[] lines = [Line("mean", gauge => gauge.Mean), Line("max", gauge => gauge.Max)];
        return new(newest.Name, Kind: null, [.. lines.Where(line => line.Points.Count > 0)]);
    }

    private static List<(TrendRun Run, double Value)> PointsOf(IEnumerable<TrendRun> runs, Func<RunResult, double?> figure) =>
        [.. from run in runs let value = figure(run.Totals) where value is not null select (run, value.Value)];
}
