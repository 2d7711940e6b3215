using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Agent.Storage;
using Swarm.Reports;
using Swarm.Results;

namespace Swarm.Agent.Reports;

/// <summary>Writes a run's reports when it ends.</summary>
internal sealed class ReportFeature : IOutputFeature, ISummaryFeature
{
    /// <param name="app">Knows the run's settings.</param>
    /// <param name="folder">Where they go.</param>
    /// <param name="result">What they show.</param>
    /// <param name="source">The folder that the run, or one of its shards, wrote, if that is another.</param>
    public static void WriteFiles(AppDefinition app, string folder, RunResult result, string? source = null) =>
        FilesOf(folder, source ?? folder, app).OnEnd(result);

    public static string Footnote(string folder) => $"Report: {ResultFolder.Show(Path.Combine(folder, ReportFiles.Page))}";

    public RunOutput? CreateOutput(ActiveRun run) => run.Folder is { } folder ? FilesOf(folder, folder, run.Invocation.App) : null;

    public IEnumerable<string> Footnotes(ActiveRun run) =>
        run.Folder is { } folder && File.Exists(Path.Combine(folder, ReportFiles.Page)) ? [Footnote(folder)] : [];

    private static ReportFiles FilesOf(string folder, string source, AppDefinition app) =>
        new(folder, Path.TrimEndingDirectorySeparator(ResultFolder.Show(Path.GetFullPath(folder))), RequestFacts.In(source, app));
}
