using System.Text;
using Swarm.Agent.Catalog;
using Swarm.Agent.Planning;
using Swarm.Agent.Storage;
using Swarm.Results;
using static System.FormattableString;

namespace Swarm.Agent.Verbs.Explore;

/// <summary>Writes a failing sequence as a C# scenario: the regression test.</summary>
/// <param name="app">Has the scenario.</param>
/// <param name="explored">Its name and options.</param>
internal sealed class ReplayWriter(AppDefinition app, ScenarioPlan explored)
{
    private const int Iterations = 30;
    private const int WordsInName = 7;

    private readonly ScenarioInfo _scenario = new ScenarioCatalog(app.ScenarioTypes).Get(explored.Name);

    /// <returns>The file's path; null for a failure without moves, which the scenario itself shows.</returns>
    public string? Save(string folder, Finding finding)
    {
        var example = finding.Shown;
        if (example.Script.Steps.Count == 0)
        {
            return null;
        }

        var words = string.Concat(example.Failure.Cause.Select(letter => char.IsAsciiLetter(letter) ? letter : ' '))
            .Split(' ', StringSplitOptions.RemoveEmptyEntries).Take(WordsInName).Select(word => char.ToUpperInvariant(word[0]) + word[1..]);
        var name = $"{string.Concat(string.Concat(words).Take(60).DefaultIfEmpty('F'))}{example.Failure.Id.ToUpperInvariant()}";
        var path = Path.Combine(folder, $"{name}.cs");
        var source = Encoding.UTF8.GetBytes(Source(name, example, finding.TakesAnySeed));
        ResultFolder.Refusing(folder, () => ResultFile.Write(path, file => file.Write(source)));
        return path;
    }

    // All text from a scenario or a server goes into string literals, where nothing but these two signs and line ends has a meaning.
    private static string Literal(string text) => $"\"{string.Concat(text.Select(letter => letter switch
    {
        '"' or '\\' => $"\\{letter}",
        >= ' ' and <= '~' => $"{letter}",
        _ when char.IsLetter(letter) => $"{letter}",
        _ => Invariant($"\\u{(int)letter:x4}"),
    }))}\"";

    private static string NameOf(Type type) => type.DeclaringType is { } outer ? $"{NameOf(outer)}.{type.Name}" : type.Name;

    private static IEnumerable<string> Calls(IReadOnlyList<MoveStep> steps) => steps.SelectMany((step, index) =>
    {
        var words = string.Join(", ", step.Arguments.Select(argument => argument.Key).Prepend(step.Move).Select(Literal));
        return Enumerable.Repeat("NextExplore()", Math.Max(0, step.Part - (index == 0 ? 0 : steps[index - 1].Part)))
            .Append(step.OverlapMs is { } gap ? Invariant($"Meanwhile(afterMs: {gap}, {words})") : $"Then({words})");
    });

    private string Source(string name, Example example, bool takesAnySeed)
    {
        var (type, script) = (_scenario.Played, example.Script);
        var options = explored.Options.Where(option => _scenario.FindOption(option.Key) is { IsSecret: false });
        string[] calls =
        [
            .. options.Select(option => $"Set({Literal(option.Key)}, {Literal(option.Value)})"),
            .. takesAnySeed ? [] : (string[])[Invariant($"Seeds(setUp: 0x{script.SetUpSeed:x16}, run: 0x{script.RunSeed:x16})")],
            .. script.Bots is [_, ..] bots ? [$"Bots({string.Join(", ", bots.Select(Literal))})"] : (string[])[],
            .. Calls(script.Steps),
        ];
        return Invariant($$"""
            using Swarm;
            {{(type.Namespace is null ? "" : $"\nnamespace {type.Namespace};\n")}}
            // The moves are played up to {{Iterations}} times, since a race need not come back at once.
            [System.ComponentModel.Description({{Literal($"It failed with: {example.Failure.Cause}")}})]
            [Load(Iterations = {{Iterations}}, MaxErrors = 1)]
            {{(type.IsVisible ? "public" : "internal")}} sealed class {{name}} : Replay<{{NameOf(type)}}>
            {
                protected override void Write(ReplayScript script) => script
                    .{{string.Join("\n        .", calls)}};
            }

            """);
    }
}
