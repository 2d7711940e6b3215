using Swarm.Reports.Comparison;
using Swarm.Results;

namespace Swarm.Reports.Tests.Comparison;

public sealed class RunComparisonTests
{
    private static readonly SyntheticRun Baseline = new();

    [Test]
    public void Runs_of_one_server_pass_and_one_that_is_30_percent_slower_fails([Range(2, 11)] int seed)
    {
        Assert.That(Compare(Baseline, Baseline with { Seed = seed }).Verdict, Is.EqualTo(Verdict.Passed));

        var slower = Compare(Baseline, Baseline with { Seed = seed, Latency = SyntheticRun.Around(26) });
        Assert.That(slower.Verdict, Is.EqualTo(Verdict.Failed));
        Assert.That(slower.Reasons, Has.Some.StartWith($"{SyntheticRun.Call} p50 went from 20"));
    }

    [Test]
    public void A_faster_server_is_an_improvement()
    {
        var comparison = Compare(Baseline, Baseline with { Latency = SyntheticRun.Around(10) });

        Assert.That((comparison.Verdict, FindingOf(comparison, "p50")), Is.EqualTo((Verdict.Passed, Finding.Improved)));
    }

    [Test]
    public void A_handful_of_samples_cannot_tell()
    {
        var few = Baseline with { Seconds = 1, PerSecond = 5 };

        var comparison = Compare(few, few with { Latency = SyntheticRun.Around(200), ErrorShare = 0.3 });

        Assert.That((comparison.Verdict, FindingOf(comparison, "p50")), Is.EqualTo((Verdict.Invalid, Finding.TooFew)));
    }

    [TestCase(19, 20, Verdict.Invalid)]
    [TestCase(20, 19, Verdict.Invalid)]
    [TestCase(20, 20, Verdict.Passed)]
    public void Each_run_needs_20_iterations(int before, int after, Verdict verdict) => Assert.That(
        Compare(Baseline with { Seconds = 1, PerSecond = before }, Baseline with { Seconds = 1, PerSecond = after }).Verdict,
        Is.EqualTo(verdict));

    [Test]
    public void A_run_in_which_everything_failed_has_regressed_though_it_has_no_times() =>
        Assert.That(Compare(Baseline, Baseline with { ErrorShare = 1 }).Verdict, Is.EqualTo(Verdict.Failed));

    [Test]
    public void A_freeze_of_2_seconds_in_14_at_a_rate_has_regressed_and_the_same_server_has_not([Range(2, 6)] int seed)
    {
        var steady = Baseline with { Seconds = 14, PerSecond = 80, Latency = SyntheticRun.Around(4) };
        var frozen = steady with
        {
            Seed = seed,
            Pace = second => second switch { 6 or 7 => 0, 8 => 3, _ => 1 },
            Latency = (second, random) => Math.Max(second == 8 ? (3000 * random.NextDouble()) - 1000 : 0, steady.Latency(second, random)),
        };

        Assert.That(Compare(steady, frozen).Reasons, Has.One.StartsWith("Play p99"));
        Assert.That(Compare(steady, steady with { Seed = seed }).Verdict, Is.EqualTo(Verdict.Passed));
        Assert.That(Compare(frozen, steady).Verdict, Is.EqualTo(Verdict.Passed));
    }

    [TestCase(1, true, Verdict.Failed)]
    [TestCase(10, false, Verdict.Failed)]
    [TestCase(1, false, Verdict.Passed)]
    public void A_freeze_that_holds_up_only_a_few_looping_instances_has_regressed_and_one_lost_packet_has_not(
        int heldUp, bool fallsSilent, Verdict verdict)
    {
        var steady = Baseline with { Seconds = 30 };
        var frozen = steady with
        {
            Pace = second => second == 7 && fallsSilent ? 0 : 1,
            Latency = (second, random) => second == 8 && heldUp-- > 0 ? 2000 : steady.Latency(second, random),
        };

        Assert.That(Compare(steady, frozen).Verdict, Is.EqualTo(verdict));
    }

    [Test]
    public void One_brief_stall_is_noise_but_a_ramp_that_breaks_earlier_is_a_regression()
    {
        var minute = Baseline with { Seconds = 60, PerSecond = 100 };
        SyntheticRun SlowWhen(Func<int, bool> isSlow) =>
            minute with { Seed = 2, Latency = (second, random) => minute.Latency(second, random) * (isSlow(second) ? 10 : 1) };

        Assert.That(FindingOf(Compare(minute, SlowWhen(second => second == 30)), "p99"), Is.EqualTo(Finding.Noise));
        Assert.That(FindingOf(Compare(minute, SlowWhen(second => second >= 48)), "p99"), Is.EqualTo(Finding.Regressed));
    }

    [Test]
    public void A_fraction_of_a_millisecond_is_no_regression_but_the_throughput_that_it_costs_is()
    {
        var quick = Baseline with { Latency = SyntheticRun.Around(0.2), PerSecond = 300 };
        var slower = quick with { Latency = SyntheticRun.Around(0.4) };

        Assert.That(Compare(quick, slower).Verdict, Is.EqualTo(Verdict.Passed));
        Assert.That(Compare(quick, slower with { PerSecond = 100 }).Reasons, Has.One.StartsWith("Play throughput"));
    }

    [TestCase(0, "Play throughput")]
    [TestCase(25, "Play p90")]
    public void A_backend_that_froze_for_25_of_60_seconds_has_regressed(int secondsOfBacklog, string reason)
    {
        var minute = Baseline with { Seconds = 60, PerSecond = 100 };
        var frozen = minute with
        {
            Pace = second => second switch { >= 10 and < 35 => 0, 35 => 1 + secondsOfBacklog, _ => 1 },
            Latency = (second, random) => second == 35 ? 25_000 * random.NextDouble() : minute.Latency(second, random),
        };

        Assert.That(Compare(minute, frozen).Reasons, Has.One.StartsWith(reason));
    }

    [Test]
    public void Quick_errors_are_a_regression_though_the_percentiles_are_not() =>
        Assert.That(FindingOf(Compare(Baseline, Baseline with { ErrorShare = 0.05 }), "errors"), Is.EqualTo(Finding.Regressed));

    [Test]
    public void Different_plans_are_warned_of_and_their_throughput_is_not_judged()
    {
        var plan = Baseline.Plan with { Scenarios = [new ScenarioPlan("Play", new LoopingPlan(5))] };

        var comparison = Compare(Baseline, Baseline with { PerSecond = 100, Plan = plan });

        Assert.That(comparison.Warnings, Has.One.Contains("Play: \"10 instances\" against \"5 instances\""));
        Assert.That(
            comparison.Operations.SelectMany(operation => operation.Changes).Select(change => change.Figure),
            Has.None.EqualTo("throughput"));
    }

    [TestCase(PlanChangeKind.Rate, ExpectedResult = true)]
    [TestCase(PlanChangeKind.Stop, ExpectedResult = true)]
    [TestCase(PlanChangeKind.Note, ExpectedResult = false)]
    public bool A_run_whose_load_was_steered_has_another_plan(PlanChangeKind kind) =>
        Compare(Baseline, Baseline with { Plan = Baseline.Plan with { Changes = [new PlanChange(4, kind, "changed")] } })
            .Warnings.Any(warning => warning.Contains("Steered: none against \"changed at 4s\"", StringComparison.Ordinal));

    [Test]
    public void A_run_that_Swarm_cannot_vouch_for_never_passes()
    {
        var result = Baseline.Result();

        Assert.That(
            new RunComparison(result, result with { Verdict = Verdict.Invalid }, Tolerance.Default).Verdict, Is.EqualTo(Verdict.Invalid));
        Assert.That(new RunComparison(result, result with { IsComplete = false }, Tolerance.Default).Verdict, Is.EqualTo(Verdict.Invalid));
        Assert.That(new RunComparison(result, result with { Operations = [] }, Tolerance.Default).Verdict, Is.EqualTo(Verdict.Invalid));
    }

    private static RunComparison Compare(SyntheticRun baseline, SyntheticRun candidate) =>
        new(baseline.Result(), candidate.Result(), Tolerance.Default);

    private static Finding FindingOf(RunComparison comparison, string figure) =>
        comparison.Operations.Single(operation => operation.Row.Name == SyntheticRun.Call).Changes.Single(change => change.Figure == figure)
            .Finding;
}
