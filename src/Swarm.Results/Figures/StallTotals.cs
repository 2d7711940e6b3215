namespace Swarm.Results;

/// <summary>How long one operation kept its callers waiting while the load ran. Totals add up exactly. Not thread-safe.</summary>
internal sealed class StallTotals
{
    /// <summary>Stretches in which it was under way and nobody had an answer, each up to the answer that ended it.</summary>
    public Histogram? Silences { get; set; }

    /// <summary>Those of the <see cref="Silences"/> that were entered again, when a later answer showed them to have been longer.</summary>
    public Histogram? Superseded { get; set; }

    /// <summary>The part of each such stretch that lay after the last start.</summary>
    public Histogram? Overruns { get; set; }

    /// <summary>The time of such stretches that ended in a failure instead.</summary>
    public double UnansweredNs { get; set; }

    /// <summary>The time of each slow sample, however it ended.</summary>
    public Histogram? Holds { get; set; }

    /// <summary>The sum of those that failed.</summary>
    public double FailedNs { get; set; }

    public StallTotals Add(StallTotals other)
    {
        Silences = Histogram.Merge(Silences, other.Silences);
        Superseded = Histogram.Merge(Superseded, other.Superseded);
        Overruns = Histogram.Merge(Overruns, other.Overruns);
        Holds = Histogram.Merge(Holds, other.Holds);
        UnansweredNs += other.UnansweredNs;
        FailedNs += other.FailedNs;
        return this;
    }
}
