using System.Text;
using Swarm.Reports.Html;
using Swarm.Results;
using static System.FormattableString;

namespace Swarm.Reports.Trends;

/// <summary>Writes a trend as one page, which has no script and needs no network.</summary>
internal static class TrendPage
{
    public const string FileName = "trend.html";

    public static void Write(Stream output, Trend trend)
    {
        var title = HtmlText.Of($"Trend of {PlanFacts.Title(trend.Newest.Totals.Plan)}");
        var plan = string.Join("; ", PlanFacts.Of(trend.Newest.Totals.Plan).Select(fact => $"{fact.Name}: {fact.Value}"));
        var tone = trend.Verdict switch { Verdict.Passed => "good", Verdict.Failed => "bad", _ => "warn" };
        var subjects = trend.Subjects.OrderByDescending(subject => trend.Regressions.Any(regression => regression.Subject == subject));
        output.Write(Encoding.UTF8.GetBytes($"""
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <title>{title}</title>
            <style>{PageAssets.Read("theme.css")}{PageAssets.Read("trend.css")}</style>
            <h1>{title}</h1>
            <p>{HtmlText.Of(plan)}</p>
            <section class="verdict {tone}"><h2>{HtmlText.Of(trend.Headline)}</h2>{List(trend.Reasons.Concat(trend.Warnings))}</section>
            {Section("Steps", List(trend.Steps()))}
            <p>Each dot is a run. The band is the usual spread of up to ten runs before the newest, and a dashed line is a step.</p>
            {string.Concat(subjects.Select(subject => Section(HeadingOf(subject), Charts(trend, subject))))}
            {Section("Runs", List(trend.Runs.Reverse().Select(Describe)))}
            </html>

            """));
    }

    private static string HeadingOf(TrendSubject subject) =>
        $"{subject.Name} ({(subject.Kind is { } kind ? ResultWords.Of(kind) : "gauge")})";

    private static string Describe(TrendRun run) =>
        Invariant($"{run.Name}: {ResultWords.Of(run.Totals.Verdict)}, {run.Time.UtcDateTime:yyyy-MM-dd HH:mm:ss} UTC");

    private static string Charts(Trend trend, TrendSubject subject) => "<div class=\"charts\">" + string.Concat(
        from line in subject.Lines
        let hasRegressed = trend.Regressions.Contains((subject, line))
        select $"<figure class=\"{(hasRegressed ? "bad" : "plain")}\"><figcaption>{HtmlText.Of(line.Figure)} "
            + $"<b>{HtmlText.Of(line.Write(line.Points[^1].Value))}{(hasRegressed ? ", regressed" : "")}</b></figcaption>"
            + $"{new TrendChart(line, trend.Runs, hasRegressed).Draw()}</figure>") + "</div>";

    private static string Section(string heading, string content) =>
        content.Length == 0 ? "" : $"<section><h2>{HtmlText.Of(heading)}</h2>{content}</section>\n";

    private static string List(IEnumerable<string> items) =>
        string.Concat(items.Select(item => $"<li>{HtmlText.Of(item)}</li>")) is { Length: > 0 } rows ? $"<ul>{rows}</ul>" : "";
}
