using Swarm.Abstractions;

namespace Swarm.Results.Tests.Thresholds;

internal sealed class ThresholdMatchesTests
{
    [Test]
    public void Each_match_is_judged_by_itself()
    {
        var result = Judge("GET /* p99 < 50ms", _ => [Call("GET /a", 10), Call("GET /b/c", 100), Call("POST /a", 100)]);

        Assert.That(
            result.Thresholds.Select(threshold => (threshold.Subject, threshold.Status)),
            Is.EqualTo([("GET /a", ThresholdStatus.Held), ("GET /b/c", ThresholdStatus.Broken)]));
        Assert.That(result.Reasons, Is.EqualTo(["The threshold \"GET /* p99 < 50ms\" broke: p99 of GET /b/c was 100 ms."]));
    }

    [TestCase("* p99 < 1s", Verdict.Passed)]
    [TestCase("*.(x)* p99 < 1s", Verdict.Passed)]
    [TestCase("a?(x* p99 < 1s", Verdict.Failed)]
    [TestCase("*s min >= 10", Verdict.Passed)]
    [TestCase("*s min > 10", Verdict.Failed)]
    public void Only_a_star_is_special_and_what_has_no_such_figure_is_passed_over(string threshold, Verdict verdict) => Assert.That(
        Judge(threshold, _ => [Call("a.(x)", 10), new("Play", OperationKind.Push, "news", false, new() { Count = 3 })]).Verdict,
        Is.EqualTo(verdict));

    [Test]
    public void No_match_is_no_data() => Assert.That(
        Judge("PUT * p99 < 1s", _ => [Call("GET /a", 10)]).Reasons.Single(), Does.Contain("nothing that matches \"PUT *\" was measured"));

    [Test]
    public void A_call_that_only_failed_is_not_passed_over() => Assert.That(
        Judge("GET * p99 < 1s", _ => [Call("GET /a", 10), Call("GET /b", 10, Outcome.Error)]).Thresholds[1].Status,
        Is.EqualTo(ThresholdStatus.NoData));

    [Test]
    public void A_name_that_holds_a_star_is_judged_alone() => Assert.That(
        Judge("GET /* p99 < 50ms", second => [Call(second == 0 ? "GET /a" : "GET /*", second == 0 ? 100 : 10)]).Thresholds
            .Select(threshold => (threshold.Subject, threshold.Status)),
        Is.EqualTo([("GET /*", ThresholdStatus.Held)]));

    [Test]
    public void A_match_that_comes_late_is_judged_as_if_it_had_been_named([Values("rate > 0.4/s per 2s", "p99 < 5ms per 1s")] string limit)
    {
        ThresholdResult Of(string name) =>
            Judge($"{name} {limit}", second => second < 3 ? [] : [Call("GET /a", 10)]).Thresholds.Single();
        var (matched, named) = (Of("GET *"), Of("GET /a"));

        Assert.That((matched.Status, matched.Observed), Is.EqualTo((ThresholdStatus.Broken, named.Observed)));
        Assert.That(matched.Breaches, Is.EqualTo(named.Breaches));
    }

    [TestCase("game.* errors < 10%", true)]
    [TestCase("game.* errors < 1%", false)]
    [TestCase("shop.* errors < 10%", false)]
    public void An_error_limit_allows_the_failures_of_each_match(string threshold, bool isAllowed)
    {
        var failure = SyntheticRun.Saying("No.").Failures[0] with { Step = FailureStep.Call, Operations = [SyntheticRun.Call] };
        var run = new SyntheticRun { Seconds = 3, ErrorShare = 0.05, Failures = [failure] };

        Assert.That((run with { Plan = run.Plan with { Thresholds = [threshold] } }).Result().Failures[0].Allowed, Is.EqualTo(isAllowed));
    }

    private static OperationInterval Call(string name, double ms, Outcome outcome = Outcome.Ok)
    {
        var totals = new OperationTotals();
        totals.Record(outcome, (long)(ms * 1e6));
        return new OperationInterval("Play", OperationKind.Call, name, false, totals);
    }

    private static RunResult Judge(string threshold, Func<int, OperationInterval[]> operations)
    {
        var run = new SyntheticRun { Seconds = 6, PerSecond = 20, Others = operations };
        return (run with { Plan = run.Plan with { Thresholds = [threshold] } }).Result();
    }
}
