using System.Text;
using System.Text.RegularExpressions;
using Swarm.Results;

namespace Swarm.Reports.Exports;

/// <summary>
/// Builds a Markdown page in which all text stays text: none of it becomes a tag, a link, a mention or another table cell.
/// </summary>
internal sealed partial class Markdown
{
    private readonly StringBuilder _page = new();

    public void Heading(int level, string text) => Block([$"{new string('#', level)} {Escape(text)}"]);

    public void Paragraph(string text) => Block([Escape(text)]);

    public void List(IEnumerable<string> items) => Block([.. items.Select(item => $"- {Escape(item)}")]);

    /// <summary>Indented rather than fenced, since no text can end an indented block.</summary>
    public void Code(string text) => Block([.. SafeText.Lines(text).Select(line => $"    {SafeText.Escape(line)}")]);

    /// <summary>The first <paramref name="textColumns"/> are aligned to the left, and the figures after them to the right.</summary>
    public void Table(string[] headings, int textColumns, IEnumerable<string[]> rows) => Block(
    [
        Row(headings.Select(Escape)),
        Row(headings.Select((_, column) => column < textColumns ? "---" : "---:")),
        .. rows.Select(row => Row(row.Select(Escape))),
    ]);

    public void WriteTo(Stream output) => output.Write(Encoding.UTF8.GetBytes(_page.ToString()));

    private static string Row(IEnumerable<string> cells) => $"| {string.Join(" | ", cells)} |";

    private static string Escape(string text) => Syntax().Replace(
        SafeText.Escape(text).Trim(), match => match.Value switch { "<" => "&lt;", "&" => "&amp;", var mark => $@"\{mark}" });

    [GeneratedRegex(@"[\\`*_\[\]<>|&~#$@]|:(?=//)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)](?=\s)")]
    private static partial Regex Syntax();

    private void Block(string[] lines)
    {
        if (lines.Length > 0)
        {
            _page.Append(_page.Length > 0 ? "\n" : "").AppendJoin('\n', lines).Append('\n');
        }
    }
}
