namespace Swarm.Results;

/// <summary>A run's seconds, in bounded memory: when the points run out, neighbours merge and all become twice as wide.</summary>
internal sealed class TimeSeries
{
    public const int MaxPoints = 360;
    public const int MaxOperations = 40;

    private readonly HashSet<(OperationKind, string)> _followed = [];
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

        var added = new SeriesBucket(second, Follows);
        if (_buckets is [.., var last] && last.Second / _width == second.Second / _width)
        {
            last.Add(added);
        }
        else
        {
            _buckets.Add(added);
        }
    }

    private bool Follows(OperationKind kind, string name) =>
        kind == OperationKind.Iteration
        || _followed.Contains((kind, name))
        || (_followed.Count < MaxOperations && _followed.Add((kind, name)));
}
