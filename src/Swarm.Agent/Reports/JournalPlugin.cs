using Swarm.Agent.Configuration;
using Swarm.Agent.Running;
using Swarm.Results;

namespace Swarm.Agent.Reports;

/// <summary>Gives a run with <c>--shard</c> the journal that <c>report</c> merges. No other run pays for one.</summary>
internal sealed class JournalPlugin : IOutputFeature
{
    public RunListener? CreateOutput(ActiveRun run) =>
        run.Folder is { } folder && run.Request.Settings.Get(GeneralSettings.Shard) is { } shard
            ? new Listener(new JournalWriter(folder, new(RunResult.CurrentFormatVersion, run.PublicPlan, shard, run.Agents)))
            : null;

    private sealed class Listener(JournalWriter journal) : RunListener, IDisposable
    {
        public override void OnSnapshot(IntervalSnapshot snapshot) => journal.Add(snapshot);

        public override void OnNotice(Notice notice) => journal.Add(notice);

        public void Dispose() => journal.Dispose();
    }
}
