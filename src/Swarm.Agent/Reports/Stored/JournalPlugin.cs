using Swarm.Agent.Configuration;
using Swarm.Agent.Running;
using Swarm.Results;

namespace Swarm.Agent.Reports.Stored;

/// <summary>Gives a run with <c>--shard</c> the journal that <c>report</c> merges. No other run pays for one.</summary>
internal sealed class JournalPlugin : IOutputFeature
{
    public RunListener? CreateOutput(ActiveRun run) =>
        run.Folder is { } folder && run.Request.Settings.Get(GeneralSettings.Shard) is { } shard
            ? new JournalWriter(folder, new JournalHeader(RunResult.CurrentFormatVersion, run.PublicPlan, shard, run.Agents))
            : null;
}
