using Swarm.Results;

namespace Swarm.Reports.Trends;

/// <summary>One stored run of a trend. Its course over time is left on disk until it is asked for, since a trend has many runs.</summary>
internal sealed class TrendRun
{
    private readonly Lazy<RunResult> _whole;

    /// <param name="folderName">What it is called if it has no label.</param>
    /// <param name="writtenAt">Its time if its clock never started.</param>
    /// <param name="read">Reads its result.</param>
    public TrendRun(string folderName, DateTimeOffset writtenAt, Func<RunResult> read)
    {
        _whole = new(read);
        Totals = read() with { Series = [], Failures = [], Scenarios = [], Warmup = null };
        Name = Totals.Label ?? folderName;
        Time = Totals.StartedAt ?? writtenAt;
    }

    public string Name { get; }

    public DateTimeOffset Time { get; }

    public RunResult Totals { get; }

    public RunResult Whole => _whole.Value;

    /// <summary>Whether its figures can be relied on. Those of a failed run can: they are the backend's.</summary>
    public bool IsValid => Totals is { IsComplete: true, Verdict: Verdict.Passed or Verdict.Failed };
}
