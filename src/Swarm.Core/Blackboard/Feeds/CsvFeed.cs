using System.Text.Json.Nodes;
using nietras.SeparatedValues;
using Swarm.Abstractions;

namespace Swarm.Core.Blackboard;

/// <summary>
/// Reads separated values. The header is the line that names the row type's properties, which also settles the separator.
/// </summary>
internal static class CsvFeed
{
    private const int MaxLinesAboveHeader = 50;
    private const string Separators = ",;\t|";

    public static List<byte[]> Read(string text, RowBinder binder)
    {
        if (string.IsNullOrWhiteSpace(text))
        {
            return [];
        }

        var header = FindHeader(text, binder);
        var columns = header.Cells.Select((name, index) => (Property: binder.Match(name)!, Index: index)).ToList();
        columns.RemoveAll(column => column.Property is null);
        var width = Array.FindLastIndex(header.Cells, name => name.Length > 0) + 1;

        List<byte[]> rows = [];
        using var reader = Open(text[header.End..], header.Separator);
        var nextLine = header.Line + 1;
        foreach (var row in reader)
        {
            // Counted here, since Sep misnumbers the first row of a text that it reads without a header.
            var line = nextLine;
            nextLine += 1 + row.Span.Count('\n');
            var cells = Cells(row, header.Separator) ?? throw new FeedException(
                binder.Path, line, "a quote is not closed. Put the whole value in quotes, and write a quote inside it twice.");
            var filled = Array.FindLastIndex(cells, cell => cell.Length > 0) + 1;
            if (filled > width)
            {
                throw new FeedException(
                    binder.Path, line, $"there are {filled} values under {width} headings. Quote a value that holds '{header.Separator}'.");
            }

            if (filled > 0 && !cells.SequenceEqual(header.Cells))
            {
                rows.Add(binder.Bind(line, columns.Select(column => (column.Property, (JsonNode?)cells.ElementAtOrDefault(column.Index)))));
            }
        }

        return rows;
    }

    private static Header FindHeader(string text, RowBinder binder)
    {
        var best = TopLines(text).MaxBy(line => line.Cells.Select(binder.Match).OfType<object>().Distinct().Count())!;
        var found = best.Cells.Select(binder.Match).ToList();
        var missing = string.Join(", ", binder.Needed.Except(found).Select(property => property!.Name));
        if (found.TrueForAll(property => property is null))
        {
            // The first line may well be data, with a password in it, so it is not quoted.
            throw new FeedException(binder.Path, $"has no header. Add a first line that names the columns: {missing}");
        }

        return missing.Length == 0 ? best : throw new FeedException(
            binder.Path,
            best.Line,
            $"the header \"{BoundedText.Cut(string.Join(best.Separator, best.Cells), 200)}\" lacks {missing}. Add it.");
    }

    // Each line is split on its own, so that a stray quote in a title cannot swallow the header.
    private static IEnumerable<Header> TopLines(string text)
    {
        for (int start = 0, line = 1; start < text.Length && line <= MaxLinesAboveHeader + 1; line++)
        {
            var end = text.IndexOfAny(['\r', '\n'], start) is >= 0 and var found ? found : text.Length;
            var next = Math.Min(text.Length, end + (text.AsSpan(end) is ['\r', '\n', ..] ? 2 : 1));
            foreach (var separator in Separators)
            {
                yield return new Header(line, next, separator, Split(text[start..end], separator));
            }

            start = next;
        }
    }

    private static string[] Split(string line, char separator)
    {
        using var reader = Open(line, separator);
        return reader.MoveNext() ? Cells(reader.Current, separator) ?? [] : [];
    }

    private static SepReader Open(string text, char separator) =>
        Sep.New(separator).Reader(options => options with { HasHeader = false, DisableColCountCheck = true }).FromText(text);

    // Unquoted here rather than by Sep, which lets a stray quote join the rows that follow into one value without a word.
    private static string[]? Cells(SepReader.Row row, char separator)
    {
        var cells = new string[row.ColCount];
        for (var i = 0; i < cells.Length; i++)
        {
            var cell = row[i].Span.Trim();
            if (cell is ['"', .. var inner, '"'] && inner.Count('"') == 2 * inner.Count("\"\""))
            {
                cells[i] = inner.ToString().Replace("\"\"", "\"", StringComparison.Ordinal).Replace("\r\n", "\n", StringComparison.Ordinal);
            }
            else if (cell is ['"', ..] || cell.ContainsAny(separator, '\r', '\n'))
            {
                return null;
            }
            else
            {
                cells[i] = cell.ToString();
            }
        }

        return cells;
    }

    private sealed record Header(int Line, int End, char Separator, string[] Cells);
}
