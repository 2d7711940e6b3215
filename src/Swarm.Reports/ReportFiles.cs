using Swarm.Reports.Exports;
using Swarm.Reports.Html;
using Swarm.Results;

namespace Swarm.Reports;

/// <summary>The files of a result folder that follow from its result, and so can be made again at any time.</summary>
/// <param name="folder">Where they go.</param>
/// <param name="shownFolder">The folder as the user would write it, which tells this run from others of the same job.</param>
/// <param name="facts">What the page says of the run beside its result.</param>
internal sealed class ReportFiles(string folder, string shownFolder, RunFacts facts) : RunOutput
{
    public const string Page = "report.html";

    public override void OnEnd(RunResult result)
    {
        var view = new ReportView(result) { Facts = facts };
        ResultFile.Write(Path.Combine(folder, Page), output => ReportPage.Write(output, view));
        ResultFile.Write(Path.Combine(folder, "junit.xml"), output => JUnitReport.Write(output, result, shownFolder));
        ResultFile.Write(Path.Combine(folder, "summary.md"), output => MarkdownSummary.Write(output, result));
        ResultFile.Write(Path.Combine(folder, "operations.csv"), output => OperationsCsv.Write(output, result));
    }
}
