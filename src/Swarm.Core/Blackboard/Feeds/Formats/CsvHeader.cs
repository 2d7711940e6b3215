using System.Buffers;
using Swarm.Abstractions;

namespace Swarm.Core.Blackboard;

/// <summary>A line of separated values, taken as the headings of the rows below it.</summary>
internal sealed class CsvHeader(RowBinder binder, int line, char separator, string[] headings)
{
    private const string Separators = ",;\t|";

    // A title of one value looks like a row of a file with one column. Several of them do not look like a title.
    private const int MaxTitlesOverOneColumn = 2;

    private readonly Column?[] _columns = [.. headings.Select(binder.Match)];

    public int Line => line;

    public char Separator => separator;

    public int Width => headings.Length;

    private string[] Headings => headings;

    private int Matches => _columns.OfType<Column>().Distinct().Count();

    private string Missing =>
        string.Join(", ", binder.Columns.Where(column => column.IsNeeded && !_columns.Contains(column)).Select(column => column.Name));

    /// <summary>The first of the top lines that names columns and is no title, which also settles the separator.</summary>
    public static CsvHeader Find(IReadOnlyList<string> top, RowBinder binder)
    {
        // Each line is split on its own, so that a stray quote in a title cannot swallow the header.
        List<CsvHeader> lines =
            [.. top.Select((text, index) => Separators.Select(one => Of(binder, index + 1, one, text)).MaxBy(way => way.Matches)!)];
        var fullest = lines.MaxBy(candidate => candidate.Matches)!;
        if (fullest.Matches == 0)
        {
            // The first line may well be data, with a password in it, so it is not quoted.
            throw new FeedException(binder.Path, $"has no header. Add a first line that names the columns: {fullest.Missing}");
        }

        var header = lines.Find(candidate => candidate == fullest || candidate.HeadsRowsAbove(fullest, top))!;
        header.RefuseIfLacking();
        header.RefuseRowsAbove(top);
        return header;
    }

    /// <summary>The header that a later record is, as where two files were joined, or null if the record is a row.</summary>
    public CsvHeader? Successor(int at, List<string> values)
    {
        var named = 0;
        foreach (var value in values)
        {
            named += binder.Match(value) is null ? 0 : 1;
        }

        // A row may hold a column's name in one value, in whatever spelling. It does not repeat the whole header.
        if (named == 0 || (named == 1 && !headings.All(values.Contains)))
        {
            return null;
        }

        // In a file of one column, a single value is the whole header.
        if (values.Count == 1 && Width == 1 && Binds(values))
        {
            throw new FeedException(
                binder.Path,
                at,
                $"\"{values[0]}\" may be a value or the header again. Remove the line, or write the header in another letter case.");
        }

        var next = new CsvHeader(binder, at, separator, [.. values]);
        var others = values.Where(value => value.Length > 0 && binder.Match(value) is null && !headings.Contains(value)).ToList();
        if (others.Count > 0 && _columns.OfType<Column>().Except(next._columns).Any())
        {
            return others.Exists(value => value.Any(char.IsDigit)) ? null : throw new FeedException(
                binder.Path, at, "this names some columns, so it may be a row or a new header. Give it all the names, or remove it.");
        }

        next.RefuseIfLacking();
        return next;
    }

    public void Pick(IReadOnlyList<string> values, List<Cell> cells)
    {
        cells.Clear();
        for (var i = 0; i < values.Count; i++)
        {
            _columns[i]?.AddTo(cells, values[i]);
        }
    }

    private static bool HasText(string line) => line.AsSpan().Trim().ContainsAnyExcept(Separators);

    private static CsvHeader Of(RowBinder binder, int line, char separator, string text)
    {
        List<string> values = [];
        return new CsvHeader(binder, line, separator, CsvRecord.TrySplit(text, separator, more: null, values) ? [.. values] : []);
    }

    // A title may happen to name a column, but it has no rows under it, or it lacks a column that they would need.
    private bool HeadsRowsAbove(CsvHeader fuller, IReadOnlyList<string> top) =>
        (Matches > 1 || (Matches == 1 && (Width == 1 || Missing.Length == 0))) && top.Take(fuller.Line - 1).Skip(line).Any(HasText);

    private void RefuseIfLacking()
    {
        if (Missing.Length > 0)
        {
            throw new FeedException(
                binder.Path, line, $"the header \"{BoundedText.Cut(string.Join(separator, headings), 200)}\" lacks {Missing}. Add it.");
        }
    }

    // Sorting a file moves its header down among its rows.
    private void RefuseRowsAbove(IReadOnlyList<string> top)
    {
        var rows = top.Take(line - 1).Reverse().TakeWhile(IsRow).Count();
        if (rows > (Width == 1 ? MaxTitlesOverOneColumn : 0))
        {
            throw new FeedException(
                binder.Path,
                line - rows,
                $"this looks like a row, but the header is on line {line}. Move the header up, or put an empty line below a title.");
        }
    }

    private bool IsRow(string text) =>
        text is not ['#', ..] && Of(binder, 0, separator, text).Headings is var values && values.Length == Width && Binds(values);

    private bool Binds(IReadOnlyList<string> values)
    {
        try
        {
            List<Cell> cells = [];
            Pick(values, cells);
            binder.Bind(line: 0, cells, new ArrayBufferWriter<byte>());
            return true;
        }
        catch (FeedException)
        {
            return false;
        }
    }
}
