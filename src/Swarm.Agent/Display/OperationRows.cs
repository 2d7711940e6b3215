using Swarm.Results;

namespace Swarm.Agent.Display;

/// <summary>The table of operations, with as many columns as fit beside the names.</summary>
internal static class OperationRows
{
    private static readonly Column[] Columns =
    [
        new("count", operation => Figures.Count(operation.Count)),
        new("errors", operation => Figures.Count(operation.Errors)),
        new("per s", operation => Figures.Number(operation.PerSecond), Rank: 1),
        new("p50", operation => Figures.Number(operation.P50Ms)),
        new("p90", operation => Figures.Number(operation.P90Ms)),
        new("p99", operation => Figures.Number(operation.P99Ms)),
        new("max", operation => Figures.Number(operation.MaxMs)),
        new(
            "bytes",
            operation => operation.BytesSent + operation.BytesReceived is > 0 and var bytes ? Figures.Bytes(bytes) : Figures.None,
            Rank: 2),
    ];

    /// <param name="operations">In any order.</param>
    /// <param name="rowsPerKind">Of more than this, those with the most errors and then the most samples are shown.</param>
    /// <param name="width">The terminal's.</param>
    public static IEnumerable<Line> Of(IReadOnlyList<OperationResult> operations, int rowsPerKind, int width)
    {
        var filled = Columns.Where(column => column.Rank == 0 || operations.Any(operation => column.Cell(operation) != Figures.None))
            .ToList();
        var tables = filled.Select(column => column.Rank).Distinct().OrderDescending()
            .Select(rank => Table(operations, rowsPerKind, [.. filled.Where(column => column.Rank <= rank)])).ToList();
        return operations.Count == 0 ? [] : (tables.Find(table => table.Width <= width) ?? tables[^1]).Render(width);
    }

    private static TextTable Table(IReadOnlyList<OperationResult> operations, int rowsPerKind, Column[] columns)
    {
        var table = new TextTable(["Times in ms", .. columns.Select(column => column.Heading)]);
        foreach (var kind in operations.GroupBy(operation => operation.Kind).OrderBy(kind => kind.Key))
        {
            table.Add(
                Tone.Faint, kind.Key switch { OperationKind.Push => "Pushes", OperationKind.Custom => "Custom", var other => $"{other}s" });
            var shown = kind.OrderByDescending(operation => (operation.Errors, operation.Count)).Take(rowsPerKind).ToHashSet();
            foreach (var operation in kind.Where(shown.Contains))
            {
                table.Add(
                    operation.Errors > 0 ? Tone.Bad : Tone.Plain,
                    [" " + operation.Name, .. columns.Select(column => column.Cell(operation))]);
            }

            if (kind.Count() > shown.Count)
            {
                table.Add(Tone.Faint, $" and {Figures.Count(kind.Count() - shown.Count)} more");
            }
        }

        return table;
    }

    /// <summary>Where there is no room, the highest <paramref name="Rank"/> goes first; 0 always stays.</summary>
    private sealed record Column(string Heading, Func<OperationResult, string> Cell, int Rank = 0);
}
