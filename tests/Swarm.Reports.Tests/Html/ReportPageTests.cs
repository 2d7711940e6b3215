using System.Text;
using System.Text.Json.Nodes;
using System.Text.RegularExpressions;
using Swarm.Abstractions;
using Swarm.Reports.Html;
using Swarm.Results;

namespace Swarm.Reports.Tests.Html;

public sealed class ReportPageTests
{
    [TestCase("</script><b>x")]
    [TestCase("<!--<script>")]
    [TestCase("Get<Player> {{data}} {{scripts}} \u2028")]
    public void Text_cannot_leave_the_data_element(string text)
    {
        var data = DataOf(PageOf(SyntheticRun.Saying(text)));

        Assert.That(data, Does.Not.Contain("<"));
        Assert.That((string)JsonNode.Parse(data)["result"]["failures"][0]["message"], Is.EqualTo(text));
    }

    [Test]
    public void The_page_loads_nothing_and_carries_the_chart_librarys_licence()
    {
        var page = PageOf(new SyntheticRun().Result());

        Assert.That(page, Does.Not.Match("""(src|href)="(?!#|data:)"""));
        Assert.That(page, Does.Contain("default-src 'none'").And.Contain("The MIT License"));
    }

    [Test]
    public void A_distribution_keeps_every_sample_and_the_seed_every_digit()
    {
        var view = JsonNode.Parse(DataOf(PageOf(new SyntheticRun().Result() with { Seed = long.MaxValue })));

        Assert.That(view["result"]["operations"][0]["times"]["bins"].AsArray().Sum(bin => (long)bin), Is.EqualTo(2000));
        Assert.That((string)view["seed"], Is.EqualTo("9223372036854775807"));
    }

    [Test]
    public void A_day_long_run_with_every_bound_reached_stays_under_10_MB_and_says_what_is_left_out()
    {
        var run = SyntheticRun.Saying(new string('<', 4000));
        var names = Enumerable.Range(0, 3500).Select(number => $"{number}{new string('<', 195)}").ToList();
        var story = new Story
        {
            Instance = "Play#1",
            Bots = ["host"],
            Steps = [.. Enumerable.Repeat(new StoryStep(1, "host", StepKind.Push, names[0]) { Message = new string('"', 1000) }, 64)],
        };
        var cell = new SeriesOperation(OperationKind.Call, "", 123_456_789, 123_456, 1, 1234.567891, 1234.567891, 1234.567891, 1234.567891);
        var point = run.Series[0] with { Operations = [.. names.Take(40).Select(name => cell with { Name = name })] };
        OperationResult[] rows = [.. names.Select(name => run.Operations[1] with { Name = name })];

        var page = PageOf(run with
        {
            Operations = rows,
            Warmup = new PartResult("warm-up", run.Iterations, rows),
            Failures = [.. Enumerable.Repeat(run.Failures[0] with { Cases = [new FailureCase { Instance = 1, Story = story }] }, 200)],
            Series = [.. Enumerable.Range(0, 360).Select(at => point with { Second = at * 240, Seconds = 240 })],
        });

        var view = JsonNode.Parse(DataOf(page));
        Assert.That(Encoding.UTF8.GetByteCount(page), Is.LessThan(10_000_000));
        Assert.That((int)view["omitted"]["rows"] + view["result"]["operations"].AsArray().Count, Is.EqualTo(7000));
        Assert.That((long)view["totals"]["calls"], Is.EqualTo(3500 * 400));
    }

    private static string PageOf(RunResult result) => Scratch.TextOf(output => ReportPage.Write(output, new ReportView(result)));

    private static string DataOf(string page) => Regex.Match(page, """type="application/json">(.*?)</script>""").Groups[1].Value;
}
