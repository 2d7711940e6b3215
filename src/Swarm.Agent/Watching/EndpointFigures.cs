using Swarm.Abstractions;
using Swarm.Results;

namespace Swarm.Agent.Watching;

/// <summary>Turns one endpoint's answers, one after another, into its gauges and the series that moved.</summary>
internal sealed class EndpointFigures
{
    private const int MaxMoved = 5;
    private const double MinScore = 0.01;
    private const int LongestShownName = 200;

    private readonly WatchedEndpoint _endpoint;
    private readonly Func<string, string> _redact;
    private readonly SeriesSet _series;
    private readonly ExpositionReader _reader;

    public EndpointFigures(WatchedEndpoint endpoint, Func<string, string> redact)
    {
        (_endpoint, _redact, _series) = (endpoint, redact, new SeriesSet(UsualFigures.Metrics, [.. endpoint.Named]));
        _reader = new ExpositionReader(_series);
    }

    /// <summary>The named metrics that the endpoint has not shown.</summary>
    public IEnumerable<MetricSelector> Missing => _endpoint.Named.Where(selector => !Matching(selector, _series.All).Any());

    /// <param name="answer">Prometheus text or OpenMetrics.</param>
    /// <param name="seconds">When it was given, on any steady clock.</param>
    /// <param name="cancellation">Ends the reading.</param>
    /// <exception cref="ScrapeException">The answer cannot be used.</exception>
    public async Task<BackendReading> Read(TextReader answer, double seconds, CancellationToken cancellation)
    {
        _series.BeginScrape();
        await _reader.Read(answer, cancellation);
        _series.EndScrape(seconds);

        var charted = _series.All.Where(series => series.IsCharted).ToLookup(series => series.Metric);
        var named =
            from selector in _endpoint.Named
            let present = Matching(selector, charted[selector.Metric]).Where(series => series.Level is not null).ToList()
            where present.Count > 0
            select (Figure: selector.Text, present[0].Unit, Value: present.Sum(series => series.Shown));
        var gauges =
            from figure in UsualFigures.Of(charted).Concat(named)
            where figure.Value is not null
            select new WatchedLevel(_endpoint.Name, figure.Figure, figure.Unit, figure.Value.GetValueOrDefault(), _endpoint.IsUnasked);
        return new BackendReading([.. gauges], [.. Moved(UsualFigures.IsMachine(charted))]);
    }

    private static IEnumerable<Series> Matching(MetricSelector selector, IEnumerable<Series> all) =>
        all.Where(series => selector.Matches(series.Metric, series.Name));

    private static bool IsAboutScraping(string metric, bool isMachine) => metric.Split('_', 3) switch
    {
        ["promhttp" or "scrape", ..] or ["node", "scrape", ..] => true,
        ["go" or "process", ..] => isMachine,
        _ => false,
    };

    // One series for each metric, or a metric with many labels would fill the list.
    private IEnumerable<MovedSeries> Moved(bool isMachine) => _series.All
        .Select(series => (Series: series, Change: series.Movement()))
        .Where(moved => moved.Change.Score >= MinScore && !IsAboutScraping(moved.Series.Metric, isMachine))
        .OrderByDescending(moved => moved.Change.Score)
        .DistinctBy(moved => moved.Series.Metric)
        .Take(MaxMoved)
        .Select(moved => new MovedSeries(
            _endpoint.Name,
            BoundedText.Cut(_redact(moved.Series.Name), LongestShownName),
            moved.Series.Unit,
            moved.Change.Before,
            moved.Change.After));
}
