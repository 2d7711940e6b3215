using Swarm.Agent.Reports.Stored;
using Swarm.Agent.Running;
using Swarm.Results;

namespace Swarm.Agent.Reports;

/// <summary>Keeps a run's figures on disk while it goes on, and writes its reports when it ends.</summary>
internal sealed class ReportPlugin : IOutputFeature
{
    public RunListener? CreateOutput(ActiveRun run) => run.Folder is { } folder ? new ReportWriter(folder) : null;

    private sealed class ReportWriter(string folder) : RunListener, IDisposable
    {
        private readonly Checkpoint _checkpoint = new(folder, TimeProvider.System);

        public override void OnProgress(RunResult current) => _checkpoint.SaveIfDue(current);

        public override void OnFinished(RunResult result) => ReportFiles.Write(folder, result);

        public override IEnumerable<string> Footnotes() =>
            File.Exists(Path.Combine(folder, ReportFiles.Page)) ? [ReportFiles.Footnote(folder)] : [];

        public void Dispose() => _checkpoint.Dispose();
    }
}
