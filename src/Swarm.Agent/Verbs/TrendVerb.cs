using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Planning;
using Swarm.Agent.Storage;
using Swarm.Reports.Trends;
using Swarm.Results;

namespace Swarm.Agent.Verbs;

/// <summary><c>trend DIR...</c>.</summary>
internal sealed class TrendVerb : Verb
{
    private const int MaxRuns = 5000;

    private static readonly Setting<string> Out =
        GeneralSettings.Out with { Description = $"The folder for {TrendPage.FileName} (a new one under swarm-results)." };

    public override string Name => "trend";

    public override string Description => "Chart each figure over many runs, and exit with 1 if the newest is worse than usual.";

    public override IReadOnlyList<string> Examples => ["trend nightly --out site", "trend monday tuesday tonight --tolerance 25%"];

    public override VerbArguments Arguments => new("DIR...", "Result folders, or folders that hold them.", 1, MaxRuns);

    public override IReadOnlyList<Setting> Flags => [Out, ToleranceSettings.Share, ToleranceSettings.Floor];

    public override int Run(Invocation invocation)
    {
        var trend = new Trend(StoredResult.ReadAll(FindRuns(invocation.Arguments), Read), ToleranceSettings.Of(invocation.Settings));
        var folder = Path.GetFullPath(invocation.Settings.Get(Out) ?? ResultFolder.NewPath(ResultFolder.DefaultParent, Name));
        var page = Path.Combine(folder, TrendPage.FileName);
        ResultFolder.Refusing(folder, () =>
        {
            Directory.CreateDirectory(folder);
            ResultFile.Write(page, file => TrendPage.Write(file, trend));
        });
        Print(invocation.Terminal, trend, page);
        return (int)trend.Verdict;
    }

    private static List<string> FindRuns(IEnumerable<string> paths)
    {
        List<string> runs =
        [
            .. paths.SelectMany(path => RunsIn(path) is [_, ..] inside && !StoredResult.IsIn(path) ? inside : [path])
                .Select(path => Path.TrimEndingDirectorySeparator(Path.GetFullPath(path)))
                .Distinct(),
        ];
        return runs.Count <= MaxRuns ? runs
            : throw new UsageException(
                $"These are {Figures.Count(runs.Count)} runs, and a trend takes {Figures.Count(MaxRuns)}. Name fewer.");
    }

    private static string[] RunsIn(string path) => Directory.Exists(path)
        ? [.. Directory.EnumerateDirectories(path, "*", new EnumerationOptions()).Where(StoredResult.IsIn).Order(StringComparer.Ordinal)]
        : [];

    private static TrendRun Read(string path) =>
        new(Path.GetFileName(StoredResult.FolderOf(path)), Directory.GetLastWriteTimeUtc(path), () => StoredResult.Read(path));

    private static void Print(Terminal terminal, Trend trend, string page)
    {
        foreach (var step in trend.Steps())
        {
            terminal.WriteWrapped(step);
        }

        foreach (var warning in trend.Warnings)
        {
            terminal.WriteWrapped(warning, Tone.Warning, "warning: ");
        }

        terminal.Write([new Line($"Trend: {ResultFolder.Show(page)}"), Line.Blank]);
        terminal.WriteWrapped(trend.Headline, trend.Verdict == Verdict.Passed ? Tone.Good : Tone.Bad);
        foreach (var reason in trend.Reasons)
        {
            terminal.WriteWrapped(reason, Tone.Bad, "  - ");
        }
    }
}
