namespace Swarm.Results;

/// <summary>What the watched endpoints said in one second. An endpoint whose scrape failed has no gauges in it.</summary>
/// <param name="Gauges">The figures that are charted and take thresholds.</param>
/// <param name="Moved">The series that have lately changed most, which are kept only if a limit breaks in this second.</param>
internal sealed record BackendReading(IReadOnlyList<WatchedLevel> Gauges, IReadOnlyList<MovedSeries> Moved);

/// <summary>One figure of one watched endpoint.</summary>
/// <param name="Source">The endpoint's name.</param>
/// <param name="Figure">Such as <c>memory</c>, or a metric that the user named.</param>
/// <param name="Unit">As in <see cref="MovedSeries.Unit"/>.</param>
/// <param name="Value">In that unit.</param>
/// <param name="IsUnasked">Whether it is of a local backend that nobody asked to watch.</param>
internal sealed record WatchedLevel(string Source, string Figure, string Unit, double Value, bool IsUnasked = false)
{
    public string GaugeName() => $"{Source} {Figure}";
}

/// <summary>A series of a watched backend that changed.</summary>
/// <param name="Source">The endpoint's name.</param>
/// <param name="Series">The metric and its labels.</param>
/// <param name="Unit"><c>B</c>, <c>B/s</c>, <c>%</c>, <c>/s</c>, or empty for a plain number. A counter is given as its rate.</param>
/// <param name="Before">Its level up to 30 seconds earlier.</param>
/// <param name="After">Its level at the moment.</param>
public sealed record MovedSeries(string Source, string Series, string Unit, double Before, double After);
