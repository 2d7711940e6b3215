using Swarm.Agent.Configuration;
using Swarm.Agent.Running;
using Swarm.Agent.Storage;
using Swarm.Reports;
using Swarm.Results;

namespace Swarm.Agent.Reports;

/// <summary>Keeps a run's figures on disk while it goes on, and writes its reports when it ends.</summary>
internal sealed class ReportPlugin : IOutputFeature
{
    public static void WriteFiles(string folder, RunResult result) => new ReportFiles(folder, TargetsOf(folder)).OnEnd(result);

    public static string Footnote(string folder) => $"Report: {ResultFolder.Show(Path.Combine(folder, ReportFiles.Page))}";

    public RunListener? CreateOutput(ActiveRun run) => run.Folder is { } folder ? new ReportWriter(folder) : null;

    // A merge has no request of its own.
    private static string[] TargetsOf(string folder) => File.Exists(Path.Combine(folder, RequestFile.FileName))
        ? [.. RequestFile.Read(folder).Settings.Of(TransportSettings.Targets).Select(target => target.Text)]
        : [];

    private sealed class ReportWriter(string folder) : RunListener, IDisposable
    {
        private readonly Checkpoint _checkpoint = new(folder, TimeProvider.System);

        public override void OnProgress(RunResult current) => _checkpoint.OnProgress(current);

        public override void OnFinished(RunResult result) => WriteFiles(folder, result);

        public override IEnumerable<string> Footnotes() => File.Exists(Path.Combine(folder, ReportFiles.Page)) ? [Footnote(folder)] : [];

        public void Dispose() => _checkpoint.Dispose();
    }
}
