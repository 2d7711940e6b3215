namespace Swarm.Results;

/// <summary>A run's seconds, in bounded memory: when the points run out, neighbours merge and all become twice as wide.</summary>
internal sealed class TimeSeries
{
    public const int MaxPoints = 360;
    public const int MaxOperations = 40;
    public const int MaxScenarioGauges = 40;

    private readonly HashSet<(OperationKind, string)> _operations = [];
    private readonly HashSet<string> _scenarioGauges = [];
    private List<SeriesBucket> _buckets = [];
    private int _width = 1;

    public IReadOnlyList<SeriesPoint> Points => [.. _buckets.Select(bucket => bucket.Point)];

    /// <summary>Takes the run's seconds, in order.</summary>
    public void Add(SecondTotals second)
    {
        while (second.Second / _width >= MaxPoints)
        {
            _width *= 2;
            _buckets =
            [
                .. _buckets
                    .GroupBy(bucket => bucket.Second / _width)
                    .Select(neighbours => neighbours.Aggregate((sum, next) => sum.Add(next))),
            ];
        }

        var added = new SeriesBucket(second, FollowsOperation, FollowsGauge);
        if (_buckets is [.., var last] && last.Second / _width == second.Second / _width)
        {
            last.Add(added);
        }
        else
        {
            _buckets.Add(added);
        }
    }

    private static bool IsAmongFirst<T>(HashSet<T> first, int count, T item) =>
        first.Contains(item) || (first.Count < count && first.Add(item));

    private bool FollowsOperation(OperationKind kind, string name) =>
        kind == OperationKind.Iteration || IsAmongFirst(_operations, MaxOperations, (kind, name));

    private bool FollowsGauge(string name) => GaugeNames.BuiltIn.Contains(name) || IsAmongFirst(_scenarioGauges, MaxScenarioGauges, name);
}
