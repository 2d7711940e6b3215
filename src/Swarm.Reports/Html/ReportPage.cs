using System.Security.Cryptography;
using System.Text;

namespace Swarm.Reports.Html;

/// <summary>Puts the page's assets and one view's data together as a single file that needs no network.</summary>
internal static class ReportPage
{
    private static readonly string[] Styles =
        ["uPlot.min.css", "theme.css", "layout.css", "verdict.css", "tables.css", "charts.css", "failures.css", "narrow.css", "print.css"];

    // The scripts share one scope, so each comes after those that it uses while it loads.
    private static readonly string[] Scripts =
    [
        "uPlot.iife.min.js", "dom.js", "patch.js", "format.js", "verdict.js", "chart-marks.js", "chart-controls.js", "chart.js",
        "latency.js", "timeline.js", "distribution.js", "operations.js", "realtime.js", "story.js", "failures.js", "coverage.js",
        "watching.js", "run.js", "steering.js", "live.js", "main.js",
    ];

    private static readonly Lazy<string[]> AroundData = new(Assemble);

    public static void Write(Stream output, ReportView view)
    {
        output.Write(Encoding.UTF8.GetBytes(AroundData.Value[0]));
        view.WriteJson(output);
        output.Write(Encoding.UTF8.GetBytes(AroundData.Value[1]));
    }

    private static string[] Assemble()
    {
        var scripts = $"/* uPlot\n{PageAssets.Read("LICENSE")}*/\n{string.Join('\n', Scripts.Select(PageAssets.Read))}";
        var hash = Convert.ToBase64String(SHA256.HashData(Encoding.UTF8.GetBytes(scripts)));

        // The page builds no markup from text. The policy is the second line of defence: no other script runs, and nothing is loaded.
        var policy = $"default-src 'none'; script-src 'sha256-{hash}'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'";
        return PageAssets.Read("page.html")
            .Replace("{{policy}}", policy, StringComparison.Ordinal)
            .Replace("{{styles}}", string.Join('\n', Styles.Select(PageAssets.Read)), StringComparison.Ordinal)
            .Replace("{{scripts}}", scripts, StringComparison.Ordinal)
            .Split("{{data}}", 2);
    }
}
