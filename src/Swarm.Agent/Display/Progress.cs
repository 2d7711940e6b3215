using Swarm.Results;

namespace Swarm.Agent.Display;

/// <summary>Shows a run while it goes on: redrawn every second on a terminal, and as a plain line every few seconds elsewhere.</summary>
internal sealed class Progress(Terminal terminal)
{
    private const int TicksPerPlainLine = 5;
    private const int BarWidth = 24;
    private const int RowsPerKind = 4;
    private const int FailuresShown = 3;

    private (double Seconds, long Ended) _earlier;
    private double _rate;
    private int _ticks;

    /// <param name="terminal">Null shows nothing.</param>
    /// <param name="follow">Blocks until the run has ended, and passes on its figures about once a second.</param>
    /// <param name="footer">Starts what keeps the last line of a live view up to date, from a thread of its own.</param>
    public static void Show(Terminal? terminal, Action<Action<RunResult>> follow, Func<Action<Line>, IDisposable?>? footer = null)
    {
        if (terminal is null)
        {
            follow(_ => { });
            return;
        }

        var progress = new Progress(terminal);
        if (terminal.IsLive)
        {
            terminal.ShowLive(draw =>
            {
                var gate = new Lock();
                (IReadOnlyList<Line> View, Line Footer) shown = ([], Line.Blank);
                using var keys = footer?.Invoke(line => Redraw(() => shown.Footer = line));
                follow(current => Redraw(() => shown.View = progress.View(current)));

                void Redraw(Action change)
                {
                    lock (gate)
                    {
                        change();
                        draw([.. shown.View, shown.Footer]);
                    }
                }
            });
        }
        else
        {
            follow(progress.WritePlain);
        }
    }

    public IReadOnlyList<Line> View(RunResult current)
    {
        var width = terminal.Width - 1;
        var done = (int)((current.StartedAt is null ? FractionSetUp(current) : Fraction(current)) * BarWidth);
        var bar = $"[{new string('#', done)}{new string('.', BarWidth - done)}] {Clock(current)}";
        List<Line> top =
        [
            Line.Blank,
            new(bar, Tone.Heading),
            .. Line.Wrap(Status(current), width),
            .. ResultSummary.Thresholds(current.Thresholds.Where(threshold => threshold.Status != ThresholdStatus.NoData), width),
            .. current.Failures.Take(FailuresShown)
                .Select(failure => new Line($"{FailureLines.Headline(failure)}: {failure.Cause}", Tone.Bad)),
            Line.Blank,
        ];

        // What scrolls off the screen could not be erased again.
        return [.. top.Concat(OperationRows.Of(current.Operations, RowsPerKind, width)).Take(Math.Max(2, terminal.Height - 3))];
    }

    private static double FractionSetUp(RunResult current) => Math.Min(1, (double)current.SetUps.Ready / Math.Max(1, current.SetUps.Asked));

    private static double Fraction(RunResult current) => current.Plan.Named.Min(plan =>
    {
        var byTime = plan.Load.Length is { } length ? current.ElapsedSeconds / (length + current.Plan.Warmup).TotalSeconds : 0;
        var backlog = current.Backlogs.FirstOrDefault(backlog => backlog.Scenario == plan.Name && backlog.Total > 0);
        return Math.Clamp(Math.Max(byTime, backlog is null ? 0 : (double)backlog.Finished / backlog.Total), 0, 1);
    });

    private static string Clock(RunResult current)
    {
        var elapsed = TimeSpan.FromSeconds(Math.Round(current.ElapsedSeconds));
        var total = current.Plan.Scenarios.Max(plan => plan.Load.Length) + current.Plan.Warmup;
        var (ready, asked) = current.SetUps;
        return current.StartedAt is null ? "setting up" + (asked > 0 ? $", {Figures.Count(ready)} of {Figures.Count(asked)} ready" : "")
            : Figures.Duration(elapsed) + (total is null ? "" : $" of {Figures.Duration(total.Value)}")
                + (elapsed < current.Plan.Warmup ? ", warming up" : elapsed > total ? ", draining" : "");
    }

    private void WritePlain(RunResult current)
    {
        if (++_ticks % TicksPerPlainLine == 0)
        {
            var broken = current.Thresholds.Count(threshold => threshold.Status == ThresholdStatus.Broken);
            terminal.WriteLine(
                $"[{Clock(current)}] {Status(current)}{(broken > 0 ? $"; {Figures.Count(broken, "threshold")} broken" : "")}");
        }
    }

    private string Status(RunResult current)
    {
        var ended = current.Iterations.Started + (current.Warmup?.Iterations.Started ?? 0);
        if (current.ElapsedSeconds - _earlier.Seconds is > 0.5 and var seconds)
        {
            (_rate, _earlier) = ((ended - _earlier.Ended) / seconds, (current.ElapsedSeconds, ended));
        }

        long Level(string name) => (long)(current.Gauges.FirstOrDefault(gauge => gauge.Name == name)?.Last ?? 0);
        var isWarming = current.ElapsedSeconds <= current.Plan.Warmup.TotalSeconds;
        var counts = isWarming && current.Warmup is { } warmup ? warmup.Iterations : current.Iterations;
        var slowest = current.Operations.Where(operation => operation.Kind == OperationKind.Iteration).Max(operation => operation.P99Ms);
        return $"{Figures.Count(Level(GaugeNames.Instances), "instance")}, {Figures.Count(Level(GaugeNames.Bots), "bot")}"
            + (Level(GaugeNames.QueuedStarts) is > 0 and var waiting ? $", {Figures.Count(waiting)} queued" : "")
            + $"; {ResultWords.Of(counts)}; "
                + $"{Figures.Number(_rate)}/s{(slowest is null ? "" : $", p99 {Figures.Milliseconds(slowest)}")}";
    }
}
