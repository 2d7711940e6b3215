using Swarm.Agent.Reports.Exports;
using Swarm.Agent.Reports.Html;
using Swarm.Agent.Running;
using Swarm.Core.Results;

namespace Swarm.Agent.Reports;

/// <summary>The files of a result folder that follow from its result, and so can be made again at any time.</summary>
internal static class ReportFiles
{
    public const string Page = "report.html";

    private static readonly (string Name, Action<Stream, RunResult> Write)[] All =
    [
        (Page, (output, result) => ReportPage.Write(output, new ReportView(result))),
        ("junit.xml", JUnitReport.Write),
        ("summary.md", MarkdownSummary.Write),
        ("operations.csv", OperationsCsv.Write),
    ];

    public static void Write(string folder, RunResult result)
    {
        foreach (var (name, write) in All)
        {
            ResultFolder.Write(Path.Combine(folder, name), output => write(output, result));
        }
    }

    public static string Footnote(string folder) => $"Report: {ResultFolder.Show(Path.Combine(folder, Page))}";
}
