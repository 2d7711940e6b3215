using Swarm.Results;

namespace Swarm.Agent.Display;

/// <summary>The figures of tracked pushes and of ticks, which have no column in the table of operations.</summary>
internal static class RealtimeRows
{
    public static IEnumerable<Line> OfUpdates(IEnumerable<OperationResult> operations, int mostRows, int width) => Table(
        new TextTable("Sequences", "lost", "duplicated", "reordered", "tickrate", "bandwidth"),
        operations.Where(row => row.Lost is not null).Take(mostRows),
        row =>
        [
            Share(row.Lost, row.Count + row.Lost),
            Share(row.Duplicated, row.Count),
            Share(row.Reordered, row.Count),
            row.TickRate is { } rate ? $"{Figures.Number(rate)}/s" : Figures.None,
            row.BytesPerBotSecond is { } bytes ? $"{Figures.Bytes(bytes)}/s" : Figures.None,
        ],
        width);

    /// <summary>Only those of which some were missed, since a bot's heartbeat is a tick too.</summary>
    public static IEnumerable<Line> OfTicks(IEnumerable<OperationResult> operations, int width) => Table(
        new TextTable("Missed ticks", "late", "skipped", "while awaiting"),
        operations.Where(row => row.Late + row.Skipped > 0),
        row => [Share(row.Late, row.Count), Share(row.Skipped, row.Count + row.Skipped), Figures.Count(row.SkippedAwaiting ?? 0)],
        width);

    private static IEnumerable<Line> Table(
        TextTable table, IEnumerable<OperationResult> operations, Func<OperationResult, string[]> cells, int width)
    {
        var rows = operations.ToList();
        rows.ForEach(row => table.Add(Tone.Plain, [" " + row.Name, .. cells(row)]));
        return rows.Count > 0 ? table.Render(width) : [];
    }

    private static string Share(long? part, long? whole) =>
        part > 0 && whole > 0 ? $"{Figures.Count(part.Value)} ({Figures.Number(100.0 * part / whole)}%)" : "0";
}
