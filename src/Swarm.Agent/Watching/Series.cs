namespace Swarm.Agent.Watching;

/// <summary>One series of an endpoint, with its latest levels. A counter's level is its rate.</summary>
internal sealed class Series(string metric, string name, bool isCounter, bool isCharted)
{
    public const int Remembered = 30;

    private readonly List<double> _levels = [];
    private (double Value, double Seconds)? _counted;

    public string Metric { get; } = metric;

    /// <summary>With its labels.</summary>
    public string Name { get; } = name;

    /// <summary>Whether a gauge of the run is made from it.</summary>
    public bool IsCharted { get; } = isCharted;

    /// <summary>By the conventions for a metric's name. Seconds that are counted in each second are a share of the time.</summary>
    public string Unit { get; } = (isCounter, metric.Contains("_bytes", StringComparison.Ordinal)) switch
    {
        (false, var isSize) => isSize ? "B" : "",
        _ when metric.EndsWith("_count", StringComparison.Ordinal) || metric.EndsWith("_bucket", StringComparison.Ordinal) => "/s",
        (_, true) => "B/s",
        _ => metric.EndsWith("_seconds_total", StringComparison.Ordinal) ? "%" : "/s",
    };

    /// <summary>The value in the scrape that had it last, which counts only once that scrape has been read to its end.</summary>
    public (long Scrape, double Value) Sample { get; set; }

    /// <summary>Null if the latest scrape did not have it, or was a counter's first.</summary>
    public double? Level { get; private set; }

    /// <summary><see cref="Level"/> in <see cref="Unit"/>.</summary>
    public double? Shown => Level * Scale;

    private double Scale => Unit == "%" ? 100 : 1;

    public void CountFromZero(double seconds) => _counted = (0, seconds);

    public void Accept(long scrape, double seconds, bool hasRestarted)
    {
        Level = Sample.Scrape != scrape ? null : isCounter ? RateAt(seconds, hasRestarted) : Sample.Value;
        if (Level is { } level)
        {
            _levels.RemoveRange(0, _levels.Count == Remembered ? 1 : 0);
            _levels.Add(level);
        }
    }

    /// <summary>
    /// How far it has moved, from 0 to 1: the change as a share of its size, times the share of all its ups and downs that went into
    /// that change. A climb or a step scores high, whatever its unit, and noise scores low.
    /// </summary>
    public (double Score, double Before, double After) Movement()
    {
        if (Level is null || _levels.Count < 2)
        {
            return default;
        }

        var third = Math.Max(1, _levels.Count / 3);
        var (before, after) = (Mean(0, third), Mean(_levels.Count - Math.Min(third, 3), _levels.Count));
        var path = 0.0;
        for (var i = 1; i < _levels.Count; i++)
        {
            path += Math.Abs(_levels[i] - _levels[i - 1]);
        }

        var change = Math.Abs(after - before);
        return path == 0 || change == 0 ? default
            : (change / (Math.Abs(before) + Math.Abs(after)) * (change / path), before * Scale, _levels[^1] * Scale);
    }

    private double Mean(int from, int to)
    {
        var sum = 0.0;
        for (var i = from; i < to; i++)
        {
            sum += _levels[i];
        }

        return sum / (to - from);
    }

    private double? RateAt(double seconds, bool hasRestarted)
    {
        (var earlier, _counted) = (_counted, (Sample.Value, seconds));

        // After a restart, all that a counter holds has been counted since.
        return earlier is var (value, then) && seconds > then
            ? (hasRestarted || Sample.Value < value ? Sample.Value : Sample.Value - value) / (seconds - then)
            : null;
    }
}
