using System.Text.RegularExpressions;

namespace Swarm.Agent.Watching;

/// <summary>A metric with some of its labels, such as <c>requests_total{code="500"}</c>. It stands for the sum of what matches.</summary>
internal sealed partial class MetricSelector
{
    private readonly string[] _labels;

    private MetricSelector(Match match) =>
        (Text, Metric, _labels) = (match.Value, match.Groups["metric"].Value, [.. match.Groups["label"].Captures.Select(it => it.Value)]);

    public string Text { get; }

    public string Metric { get; }

    /// <summary>Null if the text is not a selector.</summary>
    public static MetricSelector? Read(string text) => Pattern().Match(text) is { Success: true } match ? new(match) : null;

    public bool Matches(ReadOnlySpan<char> metric, ReadOnlySpan<char> series)
    {
        if (!metric.SequenceEqual(Metric))
        {
            return false;
        }

        foreach (var label in _labels)
        {
            if (!HasLabel(series, label))
            {
                return false;
            }
        }

        return true;
    }

    /// <summary>Whether a series has a label that is written like <c>mode="idle"</c>, and not just one whose name ends so.</summary>
    public static bool HasLabel(ReadOnlySpan<char> series, string label)
    {
        while (series.IndexOf(label, StringComparison.Ordinal) is > 0 and var at)
        {
            if (series[at - 1] is '{' or ',' or ' ')
            {
                return true;
            }

            series = series[(at + 1)..];
        }

        return false;
    }

    [GeneratedRegex("""\A(?<metric>[a-zA-Z_:][\w:.]*)(\{(\s*(?<label>[\w.]+="([^"\\]|\\.)*")\s*,?)*\})?\z""")]
    private static partial Regex Pattern();
}
