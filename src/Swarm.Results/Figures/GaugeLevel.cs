using System.Text.Json.Serialization;

namespace Swarm.Results;

/// <summary>A gauge's level now, and its highest during the interval.</summary>
internal readonly record struct GaugeLevel(double Value, double Peak)
{
    /// <summary>When the level was last set, on the clock that agents share. Null for a gauge that is raised and lowered.</summary>
    public DateTimeOffset? SetAt { get; init; }

    /// <summary>Whether it was last set before the interval began.</summary>
    [JsonIgnore(Condition = JsonIgnoreCondition.WhenWritingDefault)]
    public bool IsCarriedOver { get; init; }

    /// <summary>
    /// The level of two agents together, as one agent with the instances of both would have it: amounts add up, and of levels that were
    /// set the later one holds.
    /// </summary>
    public GaugeLevel Merge(GaugeLevel other)
    {
        if (SetAt is null || other.SetAt is null)
        {
            return new GaugeLevel(Value + other.Value, Peak + other.Peak) { SetAt = SetAt ?? other.SetAt };
        }

        var (earlier, later) = SetAt <= other.SetAt ? (this, other) : (other, this);
        return earlier.IsCarriedOver ? later : later with { Peak = Math.Max(earlier.Peak, later.Peak) };
    }
}
