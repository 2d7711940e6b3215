using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Planning;
using Swarm.Agent.Reports;
using Swarm.Agent.Running;
using Swarm.Agent.Steering;
using Swarm.Agent.Storage;
using Swarm.Results;

namespace Swarm.Agent.Verbs;

/// <summary><c>report DIR...</c>. It exits with the verdict of what it reports on, as the run itself would have.</summary>
internal sealed class ReportVerb : Verb
{
    private static readonly Setting<string> Out = Setting.Path(
        "out", "DIR", "A new folder for the files. Default: the run's own folder, or for a merge a new one under swarm-results.");

    public override string Name => "report";

    public override string Description => "Write a run's reports again, even if it was killed, or merge the folders of a run's shards.";

    public override IReadOnlyList<string> Examples => ["report swarm-results/launch", "report shard-1 shard-2 --out merged"];

    public override VerbArguments Arguments => new("DIR...", "One result folder, or one for each --shard of a run.", 1);

    public override IReadOnlyList<Setting> Flags => [Out];

    public override int Run(Invocation invocation)
    {
        var (result, ownFolder) = Read(invocation);
        var folder = ownFolder is null || invocation.Settings.Has(Out)
            ? ResultFolder.Create(invocation.Settings.Get(Out), PlanFacts.Title(result.Plan))
            : ownFolder;
        Write(folder, result, invocation);
        ResultSummary.Print(invocation.Terminal, ExplainedResult.OfStored(result, folder, ReportFeature.Footnote(folder)));
        return (int)result.Verdict;
    }

    /// <summary>A merge has no folder of its own.</summary>
    private static (RunResult Result, string? Folder) Read(Invocation invocation)
    {
        if (invocation.Arguments is not [var only])
        {
            return (ShardMerge.Of(StoredResult.ReadAll(invocation.Arguments, Journal.Open), WithRepro), null);
        }

        var result = StoredResult.Read(only);
        var folder = Path.GetFullPath(StoredResult.FolderOf(only));
        return (result with { Failures = [.. result.Failures.Select(failure => WithRepro(folder, failure))] }, folder);

        FailureGroup WithRepro(string source, FailureGroup failure) =>
            failure with { Repro = failure.Repro ?? AgentCommand.Repro(invocation.App, Path.GetFullPath(source), failure, 0) };
    }

    private static void Write(string folder, RunResult result, Invocation invocation) => ResultFolder.Refusing(folder, () =>
    {
        if (Path.Combine(folder, StoredResult.FileName) is var file && !File.Exists(file))
        {
            ResultFile.WriteJson(file, result);
        }

        // A run that was killed has left this behind.
        File.Delete(Path.Combine(folder, SteeringPipe.FileName));
        ReportFeature.WriteFiles(invocation.App, folder, result, source: StoredResult.FolderOf(invocation.Arguments[0]));
    });
}
