using System.Globalization;

namespace Swarm.Agent.Watching;

/// <summary>Reads Prometheus text and OpenMetrics a line at a time, through one buffer, however long the answer is.</summary>
internal sealed class ExpositionReader(SeriesSet series)
{
    private const int LongestLine = 64 * 1024;
    private const int LongestAnswer = 32_000_000;

    // Sums and rates of anything larger could overflow.
    private const double LargestValue = 1e100;

    private readonly char[] _buffer = new char[LongestLine];

    // The samples of a family follow its TYPE line, so only the latest is needed.
    private string _family = "";
    private bool _isFamilyCounter;
    private bool _isFamilyGauge;

    /// <exception cref="ScrapeException">The answer is too large, or has no samples.</exception>
    public async Task Read(TextReader text, CancellationToken cancellation)
    {
        var (kept, total, samples, isInLongLine) = (0, 0, 0, false);
        _family = "";
        while (await text.ReadAsync(_buffer.AsMemory(kept), cancellation) is > 0 and var count)
        {
            if ((total += count) > LongestAnswer)
            {
                throw new ScrapeException("its answer is longer than 32 MB. Let the endpoint serve fewer series.");
            }

            var rest = _buffer.AsSpan(0, kept + count);
            while (rest.IndexOf('\n') is >= 0 and var end)
            {
                samples += !isInLongLine && ReadLine(rest[..end]) ? 1 : 0;
                isInLongLine = false;
                rest = rest[(end + 1)..];
            }

            isInLongLine |= rest.Length == LongestLine;
            kept = isInLongLine ? 0 : rest.Length;
            rest.CopyTo(_buffer);
        }

        if (!ReadLine(_buffer.AsSpan(0, kept)) && samples == 0)
        {
            throw new ScrapeException("its answer holds no metrics. The path is usually /metrics.");
        }
    }

    /// <summary>Where the labels end. Their values may hold braces and escaped quotes.</summary>
    private static int EndOfLabels(ReadOnlySpan<char> line, int at)
    {
        for (var isQuoted = false; at < line.Length; at++)
        {
            switch (line[at])
            {
                case '\\':
                    at++;
                    break;
                case '"':
                    isQuoted = !isQuoted;
                    break;
                case '}' when !isQuoted:
                    return at + 1;
            }
        }

        return line.Length;
    }

    private static ReadOnlySpan<char> FirstWord(ReadOnlySpan<char> text) =>
        text.IndexOfAny(' ', '\t') is >= 0 and var end ? text[..end] : text;

    /// <returns>Whether the line is a sample.</returns>
    private bool ReadLine(ReadOnlySpan<char> line)
    {
        line = line.Trim();
        if (line.StartsWith("# TYPE ", StringComparison.Ordinal))
        {
            var declaration = line["# TYPE ".Length..].TrimStart();
            _family = FirstWord(declaration).ToString();
            var type = declaration[_family.Length..].Trim();
            (_isFamilyCounter, _isFamilyGauge) = (type is "counter", type is "gauge" or "gaugehistogram");
            return false;
        }

        var nameEnd = line.IndexOfAny("{ \t");
        if (nameEnd <= 0 || !(char.IsAsciiLetter(line[0]) || line[0] is '_' or ':'))
        {
            return false;
        }

        // A timestamp and an exemplar may follow the value.
        var end = line[nameEnd..].TrimStart() is ['{', ..] ? EndOfLabels(line, nameEnd) : nameEnd;
        if (!double.TryParse(FirstWord(line[end..].TrimStart()), NumberStyles.Float, CultureInfo.InvariantCulture, out var value)
            || double.IsNaN(value) || Math.Abs(value) > LargestValue)
        {
            return false;
        }

        series.Add(line[..nameEnd], line[..end], IsCounter(line[..nameEnd]), value);
        return true;
    }

    private bool IsCounter(ReadOnlySpan<char> metric) => metric.SequenceEqual(_family) && (_isFamilyCounter || _isFamilyGauge)
        ? _isFamilyCounter
        : metric[Math.Max(0, metric.LastIndexOf('_'))..] is "_total" or "_sum" or "_bucket"
            || (metric.EndsWith("_count", StringComparison.Ordinal) && metric[..^"_count".Length].SequenceEqual(_family));
}
