using System.Text.Json;
using System.Text.Json.Serialization;
using Swarm.Results;

namespace Swarm.Reports.Html;

/// <summary>
/// Writes a histogram as the page draws it: a few dozen bins of equal width on a logarithmic scale, and a ladder of percentiles.
/// </summary>
internal sealed class DistributionConverter : JsonConverter<Histogram>
{
    private const int Bins = 40;

    // A bin narrower than a few of the histogram's own buckets would draw their gaps as if they were the data's.
    private const double NarrowestRange = 2;
    private const double ShortestMs = 0.001;

    private static readonly double[] Percentiles = [50, 75, 90, 95, 99, 99.9, 99.99];

    public override Histogram Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) =>
        throw new NotSupportedException("A distribution is too coarse to be read back as a histogram.");

    public override void Write(Utf8JsonWriter writer, Histogram value, JsonSerializerOptions options) =>
        JsonSerializer.Serialize(writer, value.Count == 0 ? null : Summarize(value), options);

    private static Distribution Summarize(Histogram histogram)
    {
        var from = Math.Max(ShortestMs, histogram.MinMs ?? 0);
        var to = Math.Max(from * NarrowestRange, histogram.MaxMs ?? 0);
        var bins = new long[Bins];
        foreach (var (nanoseconds, count) in histogram.Buckets())
        {
            var share = Math.Log(Math.Max(from, nanoseconds / 1e6) / from) / Math.Log(to / from);
            bins[Math.Min(Bins - 1, (int)(share * Bins))] += count;
        }

        return new Distribution(from, to, bins, [.. Percentiles.Select(rank => new[] { rank, histogram.PercentileMs(rank) })]);
    }

    private sealed record Distribution(double FromMs, double ToMs, long[] Bins, double?[][] Percentiles);
}
