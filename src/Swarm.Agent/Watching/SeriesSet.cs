namespace Swarm.Agent.Watching;

/// <summary>The series of one endpoint, in bounded memory. Those that are charted have room of their own.</summary>
/// <param name="usual">The metrics that the usual figures are made from.</param>
/// <param name="named">What the user asked for beside those.</param>
internal sealed class SeriesSet(HashSet<string> usual, MetricSelector[] named)
{
    public const int MaxOthers = 5_000;

    private const int MaxCharted = 10_000;
    private const int LongestName = 2_000;
    private const string StartTime = "process_start_time_seconds";

    private readonly Dictionary<string, Series> _series = [];
    private int _charted;
    private long _scrape;
    private double? _acceptedAt;
    private double? _startTime;
    private double? _acceptedStartTime;

    public IReadOnlyCollection<Series> All => _series.Values;

    public void BeginScrape() => (_scrape, _startTime) = (_scrape + 1, null);

    /// <exception cref="ScrapeException">A charted series does not fit, so that a sum would be too low.</exception>
    public void Add(ReadOnlySpan<char> metric, ReadOnlySpan<char> name, bool isCounter, double value)
    {
        if (metric is StartTime)
        {
            _startTime ??= value;
        }

        if (_series.GetAlternateLookup<ReadOnlySpan<char>>().TryGetValue(name, out var series)
            || (series = Admit(metric, name, isCounter)) is not null)
        {
            series.Sample = (_scrape, value);
        }
    }

    /// <summary>Takes the scrape's samples as those of a moment. The samples of a scrape that failed are never taken.</summary>
    public void EndScrape(double seconds)
    {
        // Some clients work the start time out anew for each scrape, so it wavers.
        var hasRestarted = _startTime - _acceptedStartTime > 2;
        (_acceptedAt, _acceptedStartTime) = (seconds, _startTime);
        foreach (var series in _series.Values)
        {
            series.Accept(_scrape, seconds, hasRestarted);
            if (_scrape - series.Sample.Scrape > Series.Remembered)
            {
                _series.Remove(series.Name);
                _charted -= series.IsCharted ? 1 : 0;
            }
        }
    }

    private Series? Admit(ReadOnlySpan<char> metric, ReadOnlySpan<char> name, bool isCounter)
    {
        var isNamed = false;
        foreach (var selector in named)
        {
            isNamed |= selector.Matches(metric, name);
        }

        var isCharted = isNamed || usual.GetAlternateLookup<ReadOnlySpan<char>>().Contains(metric);
        if (isCharted && (_charted == MaxCharted || name.Length > LongestName))
        {
            throw new ScrapeException("its charted metrics have over 10,000 series, or labels of over 2,000 characters. Name fewer.");
        }

        // A histogram's sum and count say as much as its many buckets.
        if (!isCharted && (_series.Count - _charted == MaxOthers || name.Length > LongestName
            || metric.EndsWith("_bucket", StringComparison.Ordinal) || metric.EndsWith("_created", StringComparison.Ordinal)))
        {
            return null;
        }

        var series = new Series(metric.ToString(), name.ToString(), isCounter, isCharted);
        _series.Add(series.Name, series);
        _charted += isCharted ? 1 : 0;

        // A counter of errors often appears only with its first error, which must not be missed.
        if (isNamed && _acceptedAt is { } earlier)
        {
            series.CountFromZero(earlier);
        }

        return series;
    }
}
