using Swarm.Results;

namespace Swarm.Reports.Html;

/// <summary>A result's time series by column, as charts take it. Each list has one value for each point.</summary>
internal sealed class SeriesTable(IReadOnlyList<SeriesPoint> points, IReadOnlyList<GaugeResult> gauges)
{
    private const int MaxOwnGauges = 6;

    public IEnumerable<int> Starts => points.Select(point => point.Second);

    public IEnumerable<double> Widths => points.Select(point => point.Seconds);

    public IEnumerable<long> Dropped => points.Select(point => point.Dropped);

    public IEnumerable<long> Bytes => points.Select(point => point.Operations.Sum(operation => operation.Bytes));

    public IEnumerable<SeriesHealth> Health => points.Select(point => point.Health);

    public IReadOnlyDictionary<string, double?[]> Gauges => GaugeNames.BuiltIn.ToDictionary(name => name, LevelsOf);

    /// <summary>The scenario's first few gauges: a chart with more cannot be read.</summary>
    public IEnumerable<GaugeColumn> OwnGauges => points.SelectMany(point => point.Gauges.Keys).Except(GaugeNames.BuiltIn)
        .Except(Watched.Select(gauge => gauge.Name)).Take(MaxOwnGauges).Select(name => new GaugeColumn(name, LevelsOf(name)));

    public IEnumerable<GaugeColumn> WatchedGauges =>
        Watched.Select(gauge => new GaugeColumn(gauge.Name, LevelsOf(gauge.Name), gauge.Source, gauge.Unit));

    public IEnumerable<OperationColumns> Operations => points
        .SelectMany((point, at) => point.Operations.Select(operation => (At: at, Operation: operation)))
        .GroupBy(cell => (cell.Operation.Kind, cell.Operation.Name))
        .OrderBy(row => row.Key.Kind)
        .Select(row =>
        {
            var cells = new SeriesOperation?[points.Count];
            foreach (var (at, operation) in row)
            {
                cells[at] = operation;
            }

            return new OperationColumns(row.Key.Kind, row.Key.Name, cells);
        });

    private IEnumerable<GaugeResult> Watched => gauges.Where(gauge => gauge.Source is not null);

    // Before a gauge is first set it has no level, which is a gap in its line.
    private double?[] LevelsOf(string gauge) =>
        [.. points.Select(point => point.Gauges.TryGetValue(gauge, out var level) ? level : (double?)null)];

    /// <summary>One gauge over time.</summary>
    internal sealed record GaugeColumn(string Name, double?[] Values, string? Source = null, string? Unit = null);

    /// <summary>One operation over time.</summary>
    internal sealed class OperationColumns(OperationKind kind, string name, SeriesOperation?[] cells)
    {
        public OperationKind Kind => kind;

        public string Name => name;

        public IEnumerable<long> Counts => cells.Select(cell => cell?.Count ?? 0);

        public IEnumerable<long> Errors => cells.Select(cell => cell?.Errors ?? 0);

        public IEnumerable<long> Successes =>
            cells.Select(cell => cell is null ? 0 : Math.Max(0, cell.Count - cell.Errors - cell.Cancelled));

        public IEnumerable<double?> P50Ms => cells.Select(cell => cell?.P50Ms);

        public IEnumerable<double?> P90Ms => cells.Select(cell => cell?.P90Ms);

        public IEnumerable<double?> P99Ms => cells.Select(cell => cell?.P99Ms);

        public IEnumerable<double?> MaxMs => cells.Select(cell => cell?.MaxMs);
    }
}
