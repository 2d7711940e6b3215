namespace Swarm.Benchmarks.SideBySide;

/// <summary>Prints repeated measurements as Markdown.</summary>
internal static class Figures
{
    public static double Median(IEnumerable<double> values) =>
        values.Order().ToList() is var sorted ? (sorted[(sorted.Count - 1) / 2] + sorted[sorted.Count / 2]) / 2 : double.NaN;

    /// <summary>A row for each subject: the median, the range, and the median ratio to the first row's, turn by turn.</summary>
    public static void Print(string title, IEnumerable<(string Subject, double Value)> measurements)
    {
        var rows = measurements.ToLookup(measurement => measurement.Subject, measurement => measurement.Value);
        Console.WriteLine($"\n| {title} | Median | Range | Against {rows.First().Key} |\n|---|--:|--:|--:|");
        foreach (var row in rows)
        {
            Console.WriteLine(
                $"| {row.Key} | {Text(Median(row))} | {Text(row.Min())} to {Text(row.Max())} | "
                + $"{Median(row.Zip(rows.First(), (own, first) => own / first)):0.00} |");
        }
    }

    private static string Text(double value) => value < 10 ? $"{value:0.00}" : value < 1000 ? $"{value:0.0}" : $"{value:N0}";
}
