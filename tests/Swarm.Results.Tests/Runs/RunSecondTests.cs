namespace Swarm.Results.Tests.Runs;

internal sealed class RunSecondTests
{
    private static readonly SyntheticRun Run = new() { Seconds = 3 };

    [Test]
    public void A_second_comes_once_every_agent_has_reported_it_and_pools_their_samples()
    {
        var aggregator = new RunAggregator(Run.Plan, ["quick", "slow"]);
        List<RunSecond> seconds = [];
        aggregator.SecondEnded += seconds.Add;

        Add(aggregator, "quick", Run with { PerSecond = 300, Latency = (_, _) => 10 });
        Assert.That(seconds, Is.Empty);
        Add(aggregator, "slow", Run with { PerSecond = 100, Latency = (_, _) => 100 });

        Assert.That(seconds.Select(second => (second.Second, second.Iterations.Passed)), Is.EqualTo([(0, 400L), (1, 400L), (2, 400L)]));
        var call = seconds[1].Operations.Single(row => row.Name == SyntheticRun.Call);
        Assert.That(new[] { call.P50Ms, call.P90Ms, call.PerSecond }, Is.EqualTo(new[] { 10.0, 100, 400 }).Within(1).Percent);
        Assert.That((seconds[1].Gauges[GaugeNames.Bots], seconds[1].Health.Count), Is.EqualTo((20.0, 2)));
        Assert.That(seconds[1].Scenarios.Single().Iterations, Is.EqualTo(seconds[1].Iterations));
    }

    [Test]
    public void A_gauge_that_is_set_has_the_latest_level_of_any_agent_and_not_their_sum()
    {
        var plan = Run.Plan with { Thresholds = ["ratio max < 0.5 per 1s", "ratio last == 0.25"] };
        var aggregator = new RunAggregator(plan, ["a", "b"]);
        GaugeLevel Set(double level, double at, int second) =>
            new(level, level) { SetAt = SyntheticRun.Start.AddSeconds(at), IsCarriedOver = at < second };

        Add(aggregator, "a", Run with { Gauges = second => [new("ratio", Set(0.75, 0.1, second))] });
        Add(aggregator, "b", Run with { Gauges = second => [new("ratio", Set(0.25, second + 0.5, second))] });

        var result = aggregator.Result();
        Assert.That(result.Gauges.Single(gauge => gauge.Name == "ratio"), Is.EqualTo(new GaugeResult("ratio", 0.25, 0.25, 0.75, 0.25)));
        Assert.That(result.Series.Select(point => point.Gauges["ratio"]), Is.All.EqualTo(0.25));
        Assert.That(result.Thresholds[0].Breaches.Select(breach => (breach.FromSeconds, breach.ToSeconds)), Is.EqualTo([(0.0, 1.0)]));
        Assert.That(result.Thresholds[1].Status, Is.EqualTo(ThresholdStatus.Held));
    }

    [Test]
    public void Nothing_public_can_change_a_histogram() => Assert.That(
        typeof(Histogram).GetMethods().Where(method => method.ReturnType == typeof(void)), Is.Empty);

    private static void Add(RunAggregator aggregator, string agent, SyntheticRun run)
    {
        foreach (var snapshot in run.Snapshots())
        {
            aggregator.Add(snapshot with { Agent = agent });
        }
    }
}
