using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Running;
using Swarm.Core.Results;

namespace Swarm.Agent.Reports.Stored;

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
        var sources = invocation.Arguments;
        var result = sources is [var only] ? StoredResult.Read(only) : ShardMerge.Of(StoredResult.ReadAll(sources, Journal.Open));
        var folder = invocation.Settings.Get(Out) is var chosen && chosen is null && sources is [var own]
            ? Path.GetFullPath(File.Exists(own) ? Path.Combine(own, "..") : own)
            : ResultFolder.Create(chosen, PlanFacts.Title(result.Plan));
        Write(folder, result);
        var noExplanations = Array.Empty<string>().ToLookup(line => line);
        RunSummary.Print(invocation.Terminal, new RunOutcome(result, folder, noExplanations, [ReportFiles.Footnote(folder)]));
        return (int)result.Verdict;
    }

    private static void Write(string folder, RunResult result) => ResultFolder.Refusing(folder, () =>
    {
        if (Path.Combine(folder, ResultFolder.ResultFile) is var file && !File.Exists(file))
        {
            ResultFolder.WriteJson(file, result);
        }

        ReportFiles.Write(folder, result);
    });
}
