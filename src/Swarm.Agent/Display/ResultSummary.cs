using Swarm.Results;

namespace Swarm.Agent.Display;

/// <summary>What is printed when a run has ended. The verdict and its reasons come last, where the eye and <c>tail</c> land.</summary>
internal static class ResultSummary
{
    private const int RowsPerKind = 30;
    private const int AgentsShown = 8;

    public static void Print(Terminal terminal, ExplainedResult outcome)
    {
        var (result, width) = (outcome.Result, terminal.MessageWidth);
        IEnumerable<Line>[] sections =
        [
            OperationRows.Of(result.Operations, RowsPerKind, terminal.TableWidth),
            RealtimeRows.OfUpdates(result.Operations, RowsPerKind, terminal.TableWidth),
            RealtimeRows.OfTicks(result.Operations, terminal.TableWidth),
            Scenarios(result, terminal.TableWidth),
            Gauges(result, terminal.TableWidth),
            CoverageLines.Moves(result, terminal.TableWidth),
            CoverageLines.Properties(result, terminal.TableWidth),
            Totals(result).SelectMany(total => Line.Wrap(total.Text, width, total.Label.PadRight(12))),
            Thresholds(result.Thresholds, width),
            MovedLines.Of(result, width),
            FailureLines.Of(outcome, width),
            result.Warnings.SelectMany(warning => Line.Wrap(warning, width, "warning: ", Tone.Warning)),
            outcome.Footnotes.Select(note => new Line(note)),
            VerdictOf(result, width),
        ];
        PrintSections(terminal, sections);
    }

    public static void PrintSections(Terminal terminal, IEnumerable<IEnumerable<Line>> sections) =>
        terminal.Write(sections.SelectMany(section => section.ToList() is { Count: > 0 } lines ? lines.Prepend(Line.Blank) : []));

    public static IEnumerable<Line> VerdictOf(RunResult result, int width) =>
    [
        new(result.Verdict.ToString().ToUpperInvariant(), ToneOf(result.Verdict)),
        .. result.Reasons.SelectMany(reason => Line.Wrap(reason, width, "  - ")),
    ];

    public static Tone ToneOf(Verdict verdict) =>
        verdict switch { Verdict.Passed => Tone.Good, Verdict.Failed => Tone.Bad, _ => Tone.Warning };

    public static IEnumerable<Line> Thresholds(IEnumerable<ThresholdResult> thresholds, int width) => thresholds.SelectMany(threshold =>
    {
        var (label, tone) = threshold.Status switch
        {
            ThresholdStatus.Held => ("held", Tone.Good),
            ThresholdStatus.Broken => ("BROKEN", Tone.Bad),
            _ => ("NO DATA", Tone.Warning),
        };
        return Line.Wrap($"{threshold.Expression}: {threshold.Detail}", width, label.PadRight(12), tone);
    });

    private static string Describe(AgentHealth health)
    {
        string?[] use =
        [
            health.Lost ? "LOST" : null,
            $"CPU {Figures.Percent(health.MeanCpu)} of {Figures.Count(health.Cores, "core")} (peak {Figures.Percent(health.PeakCpu)})",
            health.PeakMachineCpu is { } machine ? $"its machine's agents up to {Figures.Percent(machine)}" : null,
            $"memory {Figures.Bytes(health.PeakMemoryBytes)}",
            health is { PeakDescriptors: { } open, DescriptorLimit: { } limit } && open > limit / 2
                ? $"descriptors {Figures.Count(open)} of {Figures.Count(limit)}"
                : null,
        ];
        string?[] delays =
        [
            $"GC pauses {Figures.Milliseconds(health.GcPauseMs)}",
            health.SchedulerDelayP99Ms is { } delay ? $"scheduler p99 {Figures.Milliseconds(delay)}" : null,
            health.LatenessP99Ms is { } lateness ? $"late starts p99 {Figures.Milliseconds(lateness)}" : null,
        ];
        return $"{string.Join(", ", use.OfType<string>())}\n{string.Join(", ", delays.OfType<string>())}";
    }

    private static IEnumerable<(string Label, string Text)> Totals(RunResult result)
    {
        var pace = result.MeasuredSeconds >= 1 ? $" ({Figures.Number(result.Iterations.Passed / result.MeasuredSeconds)}/s)" : "";
        yield return ("Iterations", $"{ResultWords.Of(result.Iterations)} in {Figures.Seconds(result.MeasuredSeconds)}{pace}");
        if (result.Warmup is { } warmup)
        {
            yield return ("Warm-up", $"{ResultWords.Of(warmup.Iterations)}, apart from the figures above");
        }

        foreach (var backlog in result.Backlogs.Where(backlog => backlog.Finished < backlog.Total || result.MeasuredSeconds >= 10))
        {
            yield return ("Backlog", Describe(backlog));
        }

        var peaks = GaugeNames.BuiltIn.SelectMany(name => result.Gauges.Where(gauge => gauge.Name == name && gauge.Max > 0))
            .Select(gauge => $"{(gauge.Name == GaugeNames.QueuedStarts ? "queued starts" : gauge.Name)} {Figures.Level(gauge.Max)}");
        if (string.Join(", ", peaks) is { Length: > 0 } peak)
        {
            yield return ("Peaks", peak);
        }

        var (sent, received) =
            (result.Operations.Sum(operation => operation.BytesSent), result.Operations.Sum(operation => operation.BytesReceived));
        if (sent + received > 0)
        {
            yield return ("Traffic", $"{Figures.Bytes(sent)} sent, {Figures.Bytes(received)} received");
        }

        foreach (var agent in result.Health.OrderByDescending(agent => (agent.Lost, agent.WasOverloaded, agent.MeanCpu)).Take(AgentsShown))
        {
            yield return ("Swarm", (result.Health.Count > 1 ? $"{agent.Agent}: " : "") + Describe(agent));
        }

        if (result.Health.Count > AgentsShown)
        {
            yield return ("Swarm", $"and {Figures.Count(result.Health.Count - AgentsShown)} more agents, none of them busier");
        }
    }

    private static string Describe(BacklogResult backlog)
    {
        (long Count, string Word)[] others = [(backlog.Running, "running"), (backlog.Waiting, "waiting"), (backlog.Stuck, "stuck")];
        return $"{backlog.Scenario}: {Figures.Count(backlog.Finished)} of {Figures.Count(backlog.Total)} finished"
            + string.Concat(others.Where(other => other.Count > 0).Select(other => $", {Figures.Count(other.Count)} {other.Word}"))
            + $", {Figures.Number(backlog.PerMinute)} a minute"
            + (backlog.SecondsToDrain is > 0 and var left ? $", {Figures.Seconds(left)} more to drain" : "");
    }

    private static IEnumerable<Line> Scenarios(RunResult result, int width)
    {
        var table = new TextTable("Scenarios", "passed", "failed", "cancelled", "dropped");
        foreach (var (name, counts, _) in result.Scenarios)
        {
            var isSupporting = result.Plan.IsSupporting(name);
            long[] figures = [counts.Passed, counts.Failed, counts.Cancelled, counts.Dropped];
            table.Add(
                counts.Failed + counts.Dropped > 0 ? Tone.Bad : Tone.Plain,
                [$" {name}{(isSupporting ? " (in support)" : "")}", .. figures.Select(Figures.Count)]);
        }

        return result.Scenarios.Count > 0 ? table.Render(width) : [];
    }

    private static IEnumerable<Line> Gauges(RunResult result, int width)
    {
        var own = result.Gauges.Where(gauge => !GaugeNames.BuiltIn.Contains(gauge.Name) && !gauge.IsUnasked).ToList();
        var table = new TextTable("Gauges", "min", "mean", "max", "last");
        foreach (var gauge in own.Take(RowsPerKind))
        {
            double?[] levels = [gauge.Min, gauge.Mean, gauge.Max, gauge.Last];
            table.Add(Tone.Plain, [" " + gauge.Name, .. levels.Select(level => Figures.InUnit(level, gauge.Unit))]);
        }

        if (own.Count > RowsPerKind)
        {
            table.Add(Tone.Faint, $" and {Figures.Count(own.Count - RowsPerKind)} more");
        }

        return own.Count > 0 ? table.Render(width) : [];
    }
}
