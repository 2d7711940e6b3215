using Swarm.Results;

namespace Swarm.Agent.Display;

/// <summary>Columns without borders: a name on the left, and figures aligned to the right.</summary>
internal sealed class TextTable(params string[] headings)
{
    private const string Gap = "  ";
    private const int UsualName = 50;

    private readonly List<(string[] Cells, Tone Tone)> _rows = [(headings, Tone.Heading)];

    /// <summary>The width at which every name of a usual length fits beside its figures.</summary>
    public int Width => ColumnWidths().Select((width, column) => column == 0 ? Math.Min(width, UsualName) : width).Sum()
        + ((headings.Length - 1) * Gap.Length);

    /// <summary>A row may have fewer cells than there are columns; a name alone makes a subheading.</summary>
    public void Add(Tone tone, params string[] cells) => _rows.Add(([.. cells.Select(SafeText.Escape)], tone));

    /// <summary>A name that does not fit beside its figures gets a line of its own, so that none is ever cut.</summary>
    public IEnumerable<Line> Render(int width)
    {
        var widths = ColumnWidths();
        var nameWidth = Math.Clamp(width - widths.Skip(1).Sum(column => column + Gap.Length), 0, widths[0]);
        foreach (var (cells, tone) in _rows)
        {
            var name = cells[0];
            var figures = string.Concat(cells.Skip(1).Select((cell, i) => Gap + Spaces(widths[i + 1] - PlainText.Width(cell)) + cell));

            // A long name may run into the padding of the first figure.
            var room = nameWidth + figures.Length - figures.TrimStart().Length;
            if (PlainText.Width(name) >= room && figures.Trim().Length > 0)
            {
                yield return new Line(name, tone);
                name = "";
            }

            yield return new Line((name + Spaces(room - PlainText.Width(name)) + figures.TrimStart()).TrimEnd(), tone);
        }
    }

    private int[] ColumnWidths() => [.. Enumerable.Range(0, headings.Length)
        .Select(column => _rows.Max(row => column < row.Cells.Length ? PlainText.Width(row.Cells[column]) : 0))];

    private static string Spaces(int count) => new(' ', Math.Max(0, count));
}
