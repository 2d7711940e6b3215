using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Planning;
using Swarm.Reports.Comparison;
using Swarm.Results;
using static System.FormattableString;

namespace Swarm.Agent.Verbs;

/// <summary><c>compare BASE NEW</c>.</summary>
internal sealed class CompareVerb : Verb
{
    public override string Name => "compare";

    public override string Description => "Show how each operation changed from one run to another, and exit with 1 on a regression.";

    public override IReadOnlyList<string> Examples => ["compare baseline tonight", "compare baseline/result.json tonight --tolerance 25%"];

    public override VerbArguments Arguments => new("BASE NEW", "Two result folders, or their result.json files.", 2, 2);

    public override IReadOnlyList<Setting> Flags => [ToleranceSettings.Share, ToleranceSettings.Floor];

    public override int Run(Invocation invocation)
    {
        var runs = StoredResult.ReadAll(invocation.Arguments, StoredResult.Read);
        var tolerance = ToleranceSettings.Of(invocation.Settings);
        var comparison = new RunComparison(runs[0], runs[1], tolerance);
        Print(invocation.Terminal, comparison, tolerance);
        return (int)comparison.Verdict;
    }

    private static void Print(Terminal terminal, RunComparison comparison, Tolerance tolerance)
    {
        var table = new TextTable("operation", "base", "new", "change", "");
        foreach (var (row, changes) in comparison.Operations)
        {
            table.Add(Tone.Plain, $"{row.Name} ({ResultWords.Of(row.Kind)})");
            foreach (var change in changes)
            {
                var (tone, word) = LookOf(change.Finding);
                var growth = change.Base > 0 ? Invariant($"{((change.New / change.Base) - 1) * 100:+#,0.0;-#,0.0;0.0}%") : "";
                table.Add(tone, $"  {change.Figure}", change.Write(change.Base), change.Write(change.New), growth, word);
            }
        }

        terminal.Write([.. table.Render(terminal.Width), Line.Blank]);
        foreach (var warning in comparison.Warnings)
        {
            terminal.WriteWrapped(warning, Tone.Warning, "warning: ");
        }

        var limit = Invariant($"{tolerance.Share * 100:0.##}%");
        terminal.WriteLine(
            comparison.Verdict switch
            {
                Verdict.Passed => $"passed: nothing got worse by more than {limit}",
                Verdict.Failed => $"failed: regressed by more than {limit}",
                _ => "invalid: these runs cannot be compared",
            },
            comparison.Verdict == Verdict.Passed ? Tone.Good : Tone.Bad);
        foreach (var reason in comparison.Reasons)
        {
            terminal.WriteWrapped(reason, Tone.Bad, "  - ");
        }
    }

    private static (Tone Tone, string Word) LookOf(Finding finding) => finding switch
    {
        Finding.Regressed => (Tone.Bad, "REGRESSED"),
        Finding.Improved => (Tone.Good, "improved"),
        Finding.Noise => (Tone.Warning, "may be noise"),
        Finding.TooFew => (Tone.Faint, "too few samples"),
        _ => (Tone.Plain, ""),
    };
}
