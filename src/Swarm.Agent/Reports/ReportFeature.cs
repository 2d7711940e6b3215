using Swarm.Agent.Configuration;
using Swarm.Agent.Running;
using Swarm.Agent.Storage;
using Swarm.Reports;
using Swarm.Results;

namespace Swarm.Agent.Reports;

/// <summary>Writes a run's reports when it ends.</summary>
internal sealed class ReportFeature : IOutputFeature, ISummaryFeature
{
    public static void WriteFiles(string folder, RunResult result) => FilesOf(folder).OnEnd(result);

    public static string Footnote(string folder) => $"Report: {ResultFolder.Show(Path.Combine(folder, ReportFiles.Page))}";

    public RunOutput? CreateOutput(ActiveRun run) => run.Folder is { } folder ? FilesOf(folder) : null;

    public IEnumerable<string> Footnotes(ActiveRun run) =>
        run.Folder is { } folder && File.Exists(Path.Combine(folder, ReportFiles.Page)) ? [Footnote(folder)] : [];

    private static ReportFiles FilesOf(string folder) =>
        new(folder, Path.TrimEndingDirectorySeparator(ResultFolder.Show(Path.GetFullPath(folder))), TargetsOf(folder));

    // A merge has no request of its own.
    private static string[] TargetsOf(string folder) => File.Exists(Path.Combine(folder, RequestFile.FileName))
        ? [.. RequestFile.Read(folder).Settings.Of(TransportSettings.Targets).Select(target => target.Text)]
        : [];
}
