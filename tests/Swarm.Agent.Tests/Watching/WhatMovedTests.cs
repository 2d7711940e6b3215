using System.Text.Json;
using Swarm.Results;

namespace Swarm.Agent.Tests.Watching;

internal sealed class WhatMovedTests
{
    private const int Gap = 2;

    [TestCase("api memory max < 5MB", 6)]
    [TestCase("api memory mean < 5MB per 2s", 8)]
    [TestCase(SyntheticRun.Call + " p99 < 100ms", 8)]
    [TestCase(SyntheticRun.Call + " p99 < 100ms per 3s", 9)]
    [TestCase("api memory max < 1GB", null)]
    public void A_limit_keeps_what_moved_in_the_second_in_which_it_broke(string threshold, int? moment)
    {
        var moved = Checkpoint(threshold).Thresholds.Single().Moved;

        Assert.That((moved?.AtSeconds, moved?.Series.Single().After), Is.EqualTo(((double?)moment, (double?)moment - 1)));
    }

    [Test]
    public void A_checkpoint_has_the_series_with_its_gap_and_its_unit()
    {
        var result = Checkpoint("api memory max < 1GB");

        Assert.That(result.Series.Where(point => !point.Gauges.ContainsKey("api memory")).Select(point => point.Second), Is.EqualTo([Gap]));
        Assert.That(
            result.Gauges.Single(gauge => gauge.Source == "api"), Has.Property("Unit").EqualTo("B").And.Property("Max").EqualTo(8e6));
    }

    /// <summary>Of a run that has not ended, whose backend grows by 1 MB a second and is slow from second 7.</summary>
    private static RunResult Checkpoint(string threshold)
    {
        var run = new SyntheticRun { Latency = (second, _) => second < 7 ? 10 : 500 };
        var aggregator = new RunAggregator(run.Plan with { Thresholds = [threshold] }, ["local"]);
        foreach (var snapshot in run.Snapshots().SkipLast(1))
        {
            var second = snapshot.Second;
            var reading =
                new BackendReading(second == Gap ? [] : [new("api", "memory", "B", second * 1e6)], [new("api", "queue", "", 0, second)]);
            aggregator.Add(snapshot with { Backend = reading });
        }

        return JsonSerializer.Deserialize<RunResult>(JsonSerializer.Serialize(aggregator.Result(), ResultJson.Compact), ResultJson.Compact);
    }
}
