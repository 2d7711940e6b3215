namespace Swarm.Results.Tests.Thresholds;

[SetCulture("de-DE")]
internal sealed class ThresholdParserTests
{
    [TestCase("Ping p99 < 100ms", "Ping", 100, "ms")]
    [TestCase("  Ping P99.9<=1.5 s ", "Ping", 1500, "ms")]
    [TestCase("GET /users/{id} errors < 0.5%", "GET /users/{id}", 0.5, "%")]
    [TestCase("Update(u => u.Size < 3) max < 2s", "Update(u => u.Size < 3)", 2000, "ms")]
    [TestCase("Get<Player> rate >= 90/m", "Get<Player>", 1.5, "/s")]
    [TestCase("Lobby.list received < 2MB/s", "Lobby.list", 2e6, "B/s")]
    [TestCase("connected min >= 1000", "connected", 1000, "")]
    [TestCase("sign in count = 5", "sign in", 5, "")]
    public void A_threshold_is_read(string text, string subject, double limit, string unit)
    {
        var threshold = ThresholdParser.Parse(text);

        Assert.That((threshold.Subject, threshold.Limit, threshold.Unit), Is.EqualTo((subject, limit, unit)));
    }

    [Test]
    public void A_window_a_scenario_and_abort_may_follow()
    {
        var threshold = ThresholdParser.Parse("Login p50 < 1s per 1m in Buy abort");

        Assert.That(
            (threshold.Limit, threshold.WindowSeconds, threshold.Scenario, threshold.Aborts),
            Is.EqualTo((1000.0, (int?)60, "Buy", true)));
    }

    [TestCase("p99 < 100ms", "is not a threshold")]
    [TestCase("Ping p99 < 100", "\"100\" has no unit")]
    [TestCase("Ping p101 < 1s", "is not a percentile")]
    [TestCase("Ping eror < 1%", "Did you mean errors?")]
    [TestCase("Ping errors < 0.01", "neither a count nor a share")]
    [TestCase("Ping p99 < 1s per 500ms", "whole number of seconds")]
    [TestCase("Ping p99 < 1s extra", "is not a duration")]
    public void A_bad_one_is_refused_with_the_cause(string text, string cause) =>
        Assert.That(
            () => ThresholdParser.Parse(text),
            Throws.TypeOf<FormatException>().With.Message.Contains(cause).And.Message.Contains(text));
}
