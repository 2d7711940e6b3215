using System.Text;
using Swarm.Reports.Comparison;
using Swarm.Reports.Trends;
using Swarm.Results;

namespace Swarm.Reports.Tests.Trends;

internal sealed class TrendTests
{
    [TestCase(3)]
    [TestCase(12)]
    public void Runs_of_one_server_pass_and_show_no_step(int runs)
    {
        var trend = Of(Nights(runs, slowFrom: runs));

        Assert.That((trend.Verdict, trend.Runs.Count, trend.Steps().Count()), Is.EqualTo((Verdict.Passed, runs, 0)));
    }

    [TestCase(3, 2)]
    [TestCase(12, 11)]
    [TestCase(12, 8)]
    public void It_names_the_run_at_which_the_server_got_30_percent_slower(int runs, int slowFrom)
    {
        var trend = Of(Nights(runs, slowFrom).Reverse());

        Assert.That(trend.Verdict, Is.EqualTo(Verdict.Failed));
        Assert.That(trend.Reasons, Has.Some.StartsWith("Play p50 is 26").And.All.EndsWith($"It stepped at night {slowFrom}."));
    }

    [Test]
    public void A_level_that_has_lasted_is_usual_and_stays_marked()
    {
        var trend = Of(Nights(12, slowFrom: 4));

        Assert.That(trend.Verdict, Is.EqualTo(Verdict.Passed));
        Assert.That(trend.Steps(), Has.Some.StartsWith("Play p50 stepped up at night 4,"));
    }

    [Test]
    public void A_regression_must_exceed_the_tolerance() =>
        Assert.That(Of(Nights(5, slowFrom: 4), new Tolerance(0.5, 0.5)).Verdict, Is.EqualTo(Verdict.Passed));

    [Test]
    public void Errors_and_lost_throughput_are_regressions()
    {
        var trend = Of([.. Nights(4, slowFrom: 4), Night(4, 20, run => run with { ErrorShare = 0.3 })]);

        Assert.That(
            trend.Regressions.Where(found => found.Subject.Name == "Play").Select(found => found.Line.Figure),
            Is.EqualTo(new[] { "errors", "throughput" }));
    }

    [Test]
    public void Runs_of_another_plan_and_invalid_ones_are_left_out_and_named()
    {
        var other = Night(0, 5, run => run with { Plan = run.Plan with { Scenarios = [new("Play", new LoopingPlan(99))] } });

        var trend = Of([other, Night(1, 5) with { Verdict = Verdict.Invalid }, Night(2, 20), Night(3, 20), Night(4, 20)]);

        Assert.That((trend.Verdict, trend.Runs.Count), Is.EqualTo((Verdict.Passed, 3)));
        Assert.That(trend.Warnings, Has.One.EndsWith("newest: night 0.").And.One.EndsWith("relied on: night 1."));
    }

    [Test]
    public void It_cannot_tell_from_one_earlier_run_an_invalid_newest_or_a_few_iterations() => Assert.That(
        new[]
        {
            Of(Nights(2, slowFrom: 2)),
            Of([.. Nights(3, slowFrom: 3), Night(3, 20) with { Verdict = Verdict.Invalid }]),
            Of(Enumerable.Range(0, 4).Select(night => Night(night, 20, run => run with { PerSecond = 1 }))),
        }.Select(trend => trend.Verdict),
        Is.All.EqualTo(Verdict.Invalid));

    [Test]
    public void The_page_charts_gauges_and_keeps_labels_text()
    {
        var nights = Enumerable.Range(0, 3).Select(night =>
            Night(night, 20, run => run with { Gauges = _ => [new("api memory", new(5, 5))] }) with { Label = "<script>\"" });
        using var page = new MemoryStream();

        TrendPage.Write(page, Of(nights));

        Assert.That(
            Encoding.UTF8.GetString(page.ToArray()),
            Does.Contain("api memory (gauge)").And.Contain("&lt;script&gt;&quot;").And.Not.Contain("<script"));
    }

    private static Trend Of(IEnumerable<RunResult> runs, Tolerance tolerance = null) =>
        new(runs.Select(run => new TrendRun("folder", DateTimeOffset.UnixEpoch, () => run)), tolerance ?? Tolerance.Default);

    // The server's pace differs by a few percent from night to night.
    private static IEnumerable<RunResult> Nights(int count, int slowFrom) =>
        Enumerable.Range(0, count).Select(night => Night(night, night >= slowFrom ? 26 : 20 + (0.4 * Math.Sin(night * 2))));

    private static RunResult Night(int night, double ms, Func<SyntheticRun, SyntheticRun> change = null)
    {
        var run = new SyntheticRun { Seed = night, Latency = SyntheticRun.Around(ms), StartedAt = SyntheticRun.Start.AddDays(night) };
        return (change?.Invoke(run) ?? run).Result() with { Label = $"night {night}" };
    }
}
