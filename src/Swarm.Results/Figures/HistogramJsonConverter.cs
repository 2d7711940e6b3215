using System.Globalization;
using System.Text.Json;
using System.Text.Json.Serialization;

namespace Swarm.Results;

/// <summary>
/// Writes a histogram as <c>{ minNs, maxNs, sumNs, buckets: "value:count value:count ..." }</c>. The buckets are one string so that an
/// indented file stays readable, and hold values rather than indexes so that a reader needs no knowledge of the layout.
/// </summary>
internal sealed class HistogramJsonConverter : JsonConverter<Histogram>
{
    public override Histogram Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options)
    {
        var stored = JsonElement.ParseValue(ref reader);
        var histogram = new Histogram();
        try
        {
            histogram.Add(new PackedHistogram(
                stored.GetProperty("minNs").GetInt64(),
                stored.GetProperty("maxNs").GetInt64(),
                stored.GetProperty("sumNs").GetDouble(),
                [
                    .. (stored.GetProperty("buckets").GetString() ?? "")
                        .Split(' ', StringSplitOptions.RemoveEmptyEntries)
                        .Select(ReadBucket),
                ]));
        }
        catch (Exception error) when (error is KeyNotFoundException or InvalidOperationException or FormatException or OverflowException)
        {
            throw new JsonException($"A histogram is damaged: {error.Message}", error);
        }

        return histogram.Count == 0
            || (histogram is { Count: > 0, Min: >= 0 } && histogram.Min <= histogram.Max && double.IsFinite(histogram.Sum))
            ? histogram
            : throw new JsonException("A histogram is damaged: its minNs, maxNs, sumNs and counts do not fit together.");
    }

    public override void Write(Utf8JsonWriter writer, Histogram value, JsonSerializerOptions options)
    {
        var packed = value.Pack();
        writer.WriteStartObject();
        writer.WriteNumber("minNs", packed.Min);
        writer.WriteNumber("maxNs", packed.Max);
        writer.WriteNumber("sumNs", packed.Sum);
        writer.WriteString(
            "buckets",
            string.Join(' ', packed.Buckets.Select(bucket => FormattableString.Invariant($"{bucket.Value}:{bucket.Count}"))));
        writer.WriteEndObject();
    }

    private static (long Value, long Count) ReadBucket(string text) => text.Split(':') is [var value, var count]
        ? (ReadCount(value), ReadCount(count))
        : throw new FormatException($"\"{text}\" is not value:count.");

    private static long ReadCount(string text) => long.Parse(text, NumberStyles.None, CultureInfo.InvariantCulture);
}
