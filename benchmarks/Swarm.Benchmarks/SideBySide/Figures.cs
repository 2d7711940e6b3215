namespace Swarm.Benchmarks.SideBySide;

/// <summary>Repeated measurements of some subjects, each subject's in the order in which they were taken.</summary>
internal sealed class Figures(IEnumerable<(string Subject, double Value)> measurements)
{
    private readonly ILookup<string, double> _rows = measurements.ToLookup(taken => taken.Subject, taken => taken.Value);

    /// <summary>Prints a row of Markdown for each subject: the median, the range, and the ratio to the first row.</summary>
    public static Figures Print(string title, IEnumerable<(string Subject, double Value)> measurements)
    {
        var figures = new Figures(measurements);
        if (figures._rows.FirstOrDefault() is { Key: var first })
        {
            Console.WriteLine($"\n| {title} | Median | Range | Against {first} |\n|---|--:|--:|--:|");
            foreach (var row in figures._rows)
            {
                Console.WriteLine(
                    $"| {row.Key} | {Text(Median(row))} | {Text(row.Min())} to {Text(row.Max())} | {figures.Ratio(row.Key, first):0.00} |");
            }
        }

        return figures;
    }

    /// <summary>The median of the ratios of neighbouring turns, or null if either subject was not measured.</summary>
    public double? Ratio(string subject, string against) =>
        _rows[subject].Zip(_rows[against], (own, other) => own / other).ToList() is [_, ..] ratios ? Median(ratios) : null;

    private static double Median(IEnumerable<double> values)
    {
        var sorted = values.Order().ToList();
        return (sorted[(sorted.Count - 1) / 2] + sorted[sorted.Count / 2]) / 2;
    }

    private static string Text(double value) => value < 10 ? $"{value:0.00}" : value < 1000 ? $"{value:0.0}" : $"{value:N0}";
}
