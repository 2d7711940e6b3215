using System.Text.Json;

namespace Swarm.Results.Tests.Figures;

internal sealed class HistogramTests
{
    [Test]
    public void Merged_percentiles_are_within_one_percent_from_ten_microseconds_to_an_hour([Range(1, 5)] int seed)
    {
        var random = new Random(seed);
        var samples = Enumerable.Range(0, 20_000).Select(_ => (long)(1e4 * Math.Pow(3.6e8, random.NextDouble()))).ToList();
        var merged = new Histogram();
        foreach (var chunk in samples.Chunk(3000))
        {
            var part = new Histogram();
            Array.ForEach(chunk, part.Record);
            merged.Add(JsonSerializer.Deserialize<Histogram>(JsonSerializer.Serialize(part)));
        }

        samples.Sort();
        for (var permille = 1; permille <= 1000; permille++)
        {
            Assert.That(merged.PercentileMs(permille / 10.0), Is.EqualTo(samples[(permille * 20) - 1] / 1e6).Within(0.4).Percent);
        }

        Assert.That((merged.Min, merged.Max, merged.Count), Is.EqualTo((samples[0], samples[^1], 20_000L)));
    }

    [Test]
    public void No_percentile_lies_outside_the_samples([Values(1, 200)] int count)
    {
        var histogram = new Histogram();
        Enumerable.Repeat(575_000_000L, count).ToList().ForEach(histogram.Record);

        Assert.That(
            new[] { histogram.MinMs, histogram.PercentileMs(50), histogram.PercentileMs(99), histogram.MaxMs },
            Is.All.EqualTo(575));
    }

    [Test]
    public void It_has_no_times_while_empty_and_takes_any_value()
    {
        var histogram = new Histogram();
        Assert.That(new[] { histogram.MinMs, histogram.PercentileMs(50), histogram.MeanMs }, Is.All.Null);

        Array.ForEach([-5, long.MaxValue], histogram.Record);
        Assert.That((histogram.Min, histogram.Max), Is.EqualTo((0L, Histogram.MaxValue)));
    }

    [TestCase("""{"minNs":1}""")]
    [TestCase("""{"minNs":1,"maxNs":2,"sumNs":3,"buckets":"1:-4"}""")]
    [TestCase("""{"minNs":9,"maxNs":2,"sumNs":3,"buckets":"1:4"}""")]
    public void A_damaged_one_is_refused(string json) =>
        Assert.That(() => JsonSerializer.Deserialize<Histogram>(json), Throws.TypeOf<JsonException>().With.Message.Contains("damaged"));
}
