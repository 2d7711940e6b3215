using System.Collections;
using System.Text.Json;
using System.Text.Json.Serialization.Metadata;
using Swarm.Abstractions;

namespace Swarm.Results;

/// <summary>
/// Makes the serializer refuse what it would otherwise let through: a null in a list, a missing name, a figure that no run can have.
/// Code that is handed a stored file can then trust it.
/// </summary>
internal static class DamageChecks
{
    // Readers add up counts and turn seconds into TimeSpans. Neither overflows within these bounds, which no real run comes near.
    private const long LargestCount = 1L << 56;
    private const double LongestSeconds = 1e9;

    public static void AddTo(JsonTypeInfo type)
    {
        if (type.Kind is JsonTypeInfoKind.Enumerable or JsonTypeInfoKind.Dictionary)
        {
            type.OnDeserialized = CheckItems;
        }
        else if (type.Kind == JsonTypeInfoKind.Object)
        {
            type.OnDeserialized += read => CheckFigures(read, type);
        }

        foreach (var property in type.Properties.Where(IsNeededByConstructor))
        {
            property.IsRequired = true;
        }
    }

    private static bool IsNeededByConstructor(JsonPropertyInfo property) =>
        property is { Set: not null, PropertyType.IsValueType: false, AssociatedParameter: { IsNullable: false, HasDefaultValue: false } };

    private static void CheckItems(object items)
    {
        foreach (var item in items is IDictionary named ? named.Values : (IEnumerable)items)
        {
            if (item is null || IsInfinite(item))
            {
                throw new JsonException($"A list holds {(item is null ? "null" : "a number that is too large")}.");
            }
        }
    }

    private static void CheckFigures(object read, JsonTypeInfo type)
    {
        if (!IsPossible(read) || type.Properties.Any(property => property.Set is not null && IsInfinite(property.Get?.Invoke(read))))
        {
            throw new JsonException($"A {type.Type.Name} holds figures that no run can have.");
        }
    }

    // The serializer reads 1e999 as infinity, but cannot write it again.
    private static bool IsInfinite(object? value) => value is double number && !double.IsFinite(number);

    private static bool IsPossible(object read) => read switch
    {
        RunResult run => AreSeconds(run.ElapsedSeconds, run.MeasuredSeconds),
        RunPlan plan => plan.Warmup >= TimeSpan.Zero && AreSeconds(plan.Warmup.TotalSeconds),
        PlanChange change => AreSeconds(change.AtSeconds),
        MixShare share => share.Index >= 0 && share.Index < share.Weights.Count && share.Weights.All(weight => weight is > 0 and <= 10_000),
        OperationResult row => AreCounts(row.Count, row.Errors, row.Cancelled, row.BytesSent, row.BytesReceived)
            && AreCounts(row.Lost ?? 0, row.Duplicated ?? 0, row.Reordered ?? 0, row.Late ?? 0, row.Skipped ?? 0),
        TickCounts ticks => AreCounts(ticks.Late, ticks.Skipped, ticks.Held),
        SequenceCounts seen => AreCounts(seen.Missing, seen.Reordered, seen.Duplicated, seen.Overdue, seen.Advanced, seen.Bytes)
            && seen.Seconds is 0 or (>= 1e-12 and <= LargestCount),
        PropertyResult property => AreCounts(property.Checks, property.Held),
        MoveResult move => AreCounts([.. move.Outcomes.Values]),
        MoveStep step => step is { Part: >= 0 and <= 10_000, OverlapMs: null or (>= 0 and <= 60_000) },
        FailureGroup group => AreCounts(group.Count) && AreSeconds(group.FirstSeconds, group.LastSeconds),
        OperationTotals sum => AreCounts(sum.Count, sum.Errors, sum.Cancelled, sum.Dropped, sum.BytesSent, sum.BytesReceived),
        IntervalSnapshot snapshot =>
            AreSeconds(snapshot.Second + 1.0, snapshot.ElapsedSeconds, snapshot.StartsEndedAt ?? 0, snapshot.DrainedAt ?? 0)
            && snapshot.At - DateTimeOffset.MinValue >= TimeSpan.FromSeconds(snapshot.ElapsedSeconds),
        _ => true,
    };

    private static bool AreCounts(params long[] counts) => counts.All(count => count is >= 0 and <= LargestCount);

    private static bool AreSeconds(params double[] times) => times.All(seconds => seconds is >= 0 and <= LongestSeconds);
}
