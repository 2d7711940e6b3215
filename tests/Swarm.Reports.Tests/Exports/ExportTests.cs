using System.Xml.Linq;
using nietras.SeparatedValues;
using Swarm.Reports.Exports;
using Swarm.Results;

namespace Swarm.Reports.Tests.Exports;

public sealed class ExportTests
{
    [Test]
    public void JUnit_has_a_case_for_the_verdict_and_for_each_threshold()
    {
        var run = new SyntheticRun();

        var suite =
            JUnitOf((run with { Plan = run.Plan with { Thresholds = ["Play p99 < 1ms", "Play p50 < 1s", "Missing p99 < 1s"] } }).Result());

        Assert.That(((int)suite.Attribute("tests"), (int)suite.Attribute("failures")), Is.EqualTo((4, 3)));
        Assert.That(
            suite.Descendants("failure").Select(failure => (string)failure.Parent.Attribute("name")),
            Is.EqualTo(["verdict", "Play p99 < 1ms", "Missing p99 < 1s"]));
    }

    [TestCase(0, 0, 0)]
    [TestCase(1, 1, 0)]
    [TestCase(3, 0, 1)]
    [TestCase(130, 0, 1)]
    public void JUnit_agrees_with_the_exit_code(int exitCode, int failures, int errors)
    {
        var suite = JUnitOf(new SyntheticRun().Result() with { Verdict = (Verdict)exitCode });

        Assert.That(((int)suite.Attribute("failures"), (int)suite.Attribute("errors")), Is.EqualTo((failures, errors)));
    }

    [Test]
    public void JUnit_holds_text_that_XML_forbids()
    {
        var suite = JUnitOf(SyntheticRun.Saying("]]><a b=\"c\">\u001b\0\ud800\uffff😀"));

        Assert.That(suite.Descendants("failure").Last().Value, Is.EqualTo("]]><a b=\"c\">\\u001b\\u0000\ufffd\ufffd😀"));
    }

    [TestCase("GET /a,\"b\"", "GET /a,\"b\"")]
    [TestCase("=1+1", "'=1+1")]
    [TestCase("\t@SUM(A1)", "'    @SUM(A1)")]
    [TestCase("a\nb", "a\\nb")]
    [SetCulture("de-DE")]
    public void CSV_keeps_names_as_text_and_figures_exact(string name, string cell)
    {
        var result = SyntheticRun.Saying(name);

        using var reader = Sep.New(',').Reader(options => options with { Unescape = true })
            .FromText(Scratch.TextOf(output => OperationsCsv.Write(output, result)));
        var rows = reader.Enumerate(row => (row["name"].ToString(), row["count"].Parse<long>(), row["p99Ms"].Parse<double>())).ToList();

        Assert.That(rows[1], Is.EqualTo((cell, 400L, result.Operations[1].P99Ms.Value)));
    }

    [Test]
    public void CSV_of_a_run_without_operations_still_has_its_header() => Assert.That(
        Scratch.TextOf(output => OperationsCsv.Write(output, new SyntheticRun().Result() with { Operations = [] })),
        Does.StartWith("kind,name,count,"));

    [Test]
    public void Markdown_makes_no_tag_link_mention_or_cell_of_a_name()
    {
        var page = Scratch.TextOf(output => MarkdownSummary.Write(output, SyntheticRun.Saying("<b>|[x](http://e)\n@all")));

        Assert.That(page, Does.StartWith("## Play: failed\n"));
        Assert.That(page, Does.Contain(@"| call | &lt;b\>\|\[x\](http\://e)\\n\@all | 400 | 0 |"));
        Assert.That(page, Does.Contain("\n\n    <b>|[x](http://e)\n    @all\n"));
    }

    private static XElement JUnitOf(RunResult result) =>
        XDocument.Parse(Scratch.TextOf(output => JUnitReport.Write(output, result, "out"))).Root.Element("testsuite");
}
