using System.Text.RegularExpressions;

namespace Swarm.Repository.Tests;

internal sealed partial class DocumentationTests
{
    private static readonly Lazy<string[][]> Sources =
        new(() => [.. Repository.Files("*.cs").Select(file => Lines(Repository.Read(file)))]);

    [TestCaseSource(nameof(Pages))]
    public void Code_is_taken_from_a_file_that_is_compiled(string page) => Assert.That(
        CodeBlock().Matches(Repository.Read(page))
            .Select(block => block.Groups[1].Value)
            .Where(code => !Sources.Value.Any(source => AppearsInOrder(Lines(code), source))),
        Is.Empty);

    [TestCaseSource(nameof(Pages))]
    public void Links_lead_to_files_and_headings_that_exist(string page) => Assert.That(
        Link().Matches(Repository.Read(page))
            .Where(link => !Exists(page, link.Groups[1].Value, link.Groups[2].Value))
            .Select(link => link.Value),
        Is.Empty);

    [Test]
    public void The_README_lists_every_page() => Assert.That(
        Repository.Files("*.md", "docs").Where(page => !Repository.Read("README.md").Contains($"({page})", StringComparison.Ordinal)),
        Is.Empty);

    private static IEnumerable<string> Pages() => Repository.Files("*.md");

    private static string[] Lines(string text) => text.Split('\n', StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries);

    private static bool AppearsInOrder(string[] code, string[] source) =>
        source.Aggregate(0, (found, line) => found < code.Length && code[found] == line ? found + 1 : found) == code.Length;

    private static bool Exists(string page, string file, string heading)
    {
        var path = Path.Combine(Repository.Root, file == "" ? page : Path.Combine(Path.GetDirectoryName(page), file));
        return Path.Exists(path) && (heading == "" || File.ReadLines(path).Any(line => line.StartsWith('#')
            && string.Equals(NotInAnchors().Replace(line, "").Trim().Replace(' ', '-'), heading, StringComparison.OrdinalIgnoreCase)));
    }

    [GeneratedRegex(@"```csharp\n(.*?)```", RegexOptions.Singleline)]
    private static partial Regex CodeBlock();

    [GeneratedRegex(@"\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)")]
    private static partial Regex Link();

    [GeneratedRegex(@"[^\w \-]")]
    private static partial Regex NotInAnchors();
}
