using Swarm.Agent.Configuration;
using Swarm.Agent.Reports.Exports;
using Swarm.Agent.Reports.Html;
using Swarm.Agent.Running;
using Swarm.Agent.Storage;
using Swarm.Results;

namespace Swarm.Agent.Reports;

/// <summary>The files of a result folder that follow from its result, and so can be made again at any time.</summary>
internal static class ReportFiles
{
    public const string Page = "report.html";

    public static void Write(string folder, RunResult result)
    {
        var view = new ReportView(result) { Targets = TargetsOf(folder) };
        ResultFolder.Write(Path.Combine(folder, Page), output => ReportPage.Write(output, view));
        ResultFolder.Write(Path.Combine(folder, "junit.xml"), output => JUnitReport.Write(output, result));
        ResultFolder.Write(Path.Combine(folder, "summary.md"), output => MarkdownSummary.Write(output, result));
        ResultFolder.Write(Path.Combine(folder, "operations.csv"), output => OperationsCsv.Write(output, result));
    }

    public static string Footnote(string folder) => $"Report: {ResultFolder.Show(Path.Combine(folder, Page))}";

    // A merge has no request of its own.
    private static string[] TargetsOf(string folder) => File.Exists(Path.Combine(folder, RequestFile.FileName))
        ? [.. RequestFile.Read(folder).Settings.Of(TransportSettings.Targets).Select(target => target.Text)]
        : [];
}
