using Swarm.Agent.Configuration;
using Swarm.Agent.Running;
using Swarm.Results;

namespace Swarm.Agent.Reports;

/// <summary>Gives a run with <c>--shard</c> the journal that <c>report</c> merges. No other run pays for one.</summary>
internal sealed class JournalFeature : IOutputFeature
{
    public RunOutput? CreateOutput(ActiveRun run) =>
        run.Folder is { } folder && run.Request.Settings.Get(GeneralSettings.Shard) is { } shard
            ? new ShardJournal(run, folder, new JournalHeader(
                RunResult.CurrentFormatVersion, run.PublicPlan, shard, run.Agents, run.Request.Settings.Get(GeneralSettings.Label)))
            : null;

    /// <summary>Unlike other outputs it takes the snapshots themselves, since a merge must give the same figures.</summary>
    private sealed class ShardJournal : RunOutput, IDisposable
    {
        private readonly JournalWriter _writer;
        private readonly ActiveRun _run;
        private bool _hasFailed;

        public ShardJournal(ActiveRun run, string folder, JournalHeader header)
        {
            (_run, _writer) = (run, new JournalWriter(folder, header));
            run.Controller!.SnapshotReceived += snapshot => Append(() => _writer.Add(snapshot));
            run.Controller.NoticeReported += notice => Append(() => _writer.Add(notice));
            run.Controller.ChangeRecorded += change => Append(() => _writer.Add(change));
        }

        public void Dispose() => _writer.Dispose();

        private void Append(Action write)
        {
            try
            {
                if (!_hasFailed)
                {
                    write();
                }
            }
            catch (IOException error)
            {
                _hasFailed = true;
                _run.Invocation.Terminal.Warn($"{JournalWriter.FileName} ends here, so a merge will be invalid: {error.Message}");
            }
        }
    }
}
