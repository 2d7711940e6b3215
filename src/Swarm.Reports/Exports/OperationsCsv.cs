using System.Globalization;
using nietras.SeparatedValues;
using Swarm.Results;

namespace Swarm.Reports.Exports;

/// <summary>The operations as CSV, with the names and values of <c>result.json</c>.</summary>
internal static class OperationsCsv
{
    private static readonly (string Name, Func<OperationResult, object?> Value)[] Columns =
    [
        ("kind", row => ResultWords.Of(row.Kind)),
        ("name", row => AsText(row.Name)),
        ("count", row => row.Count),
        ("errors", row => row.Errors),
        ("minMs", row => row.MinMs),
        ("p50Ms", row => row.P50Ms),
        ("p90Ms", row => row.P90Ms),
        ("p99Ms", row => row.P99Ms),
        ("maxMs", row => row.MaxMs),
        ("meanMs", row => row.MeanMs),
        ("bytesSent", row => row.BytesSent),
        ("bytesReceived", row => row.BytesReceived),
        ("perSecond", row => row.PerSecond),
        ("timeouts", row => row.Timeouts),
        ("cancelled", row => row.Cancelled),
        ("expected", row => row.Expected),
    ];

    public static void Write(Stream output, RunResult result)
    {
        using var writer = Sep.New(',').Writer(options => options with { Escape = true }).To(output, leaveOpen: true);
        writer.Header.Add([.. Columns.Select(column => column.Name)]);
        foreach (var operation in result.Operations)
        {
            using var row = writer.NewRow();
            foreach (var (name, value) in Columns)
            {
                row[name].Set(Convert.ToString(value(operation), CultureInfo.InvariantCulture));
            }
        }
    }

    /// <summary>A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.</summary>
    private static string AsText(string name) =>
        SafeText.Escape(name) is var text && text.TrimStart() is ['=' or '+' or '-' or '@', ..] ? $"'{text}" : text;
}
