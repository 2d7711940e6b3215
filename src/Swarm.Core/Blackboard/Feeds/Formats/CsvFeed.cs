namespace Swarm.Core.Blackboard;

/// <summary>Reads separated values. Each header holds for the rows below it, up to the next.</summary>
internal static class CsvFeed
{
    public static void Read(FeedLines lines, RowBinder binder, FeedRows rows)
    {
        if (lines.Top.All(string.IsNullOrWhiteSpace))
        {
            return;
        }

        var header = CsvHeader.Find(lines.Top, binder);
        while (lines.Number < header.Line)
        {
            lines.Next();
        }

        List<string> values = [];
        List<Cell> cells = [];
        while (lines.Next() is { } text)
        {
            var line = lines.Number;
            if (!CsvRecord.TrySplit(text, header.Separator, lines, values))
            {
                throw new FeedException(
                    binder.Path, line, "a quote is not closed. Put the whole value in quotes, and write a quote inside it twice.");
            }

            if (header.Successor(line, values) is { } next)
            {
                header = next;
            }
            else if (values.Count > header.Width)
            {
                throw new FeedException(
                    binder.Path,
                    line,
                    $"there are {values.Count} values under {header.Width} headings. Quote a value that holds '{header.Separator}'.");
            }
            else if (values.Count > 0)
            {
                header.Pick(values, cells);
                rows.Add(line, cells);
            }
        }
    }
}
