namespace Swarm.Reports.Comparison;

/// <summary>How much worse a figure may get.</summary>
/// <param name="Share">Of the baseline's value, such as 0.15.</param>
/// <param name="FloorMs">A time may always grow by this much: fractions of a millisecond are the machine's, not the backend's.</param>
internal sealed record Tolerance(double Share, double FloorMs)
{
    public static readonly Tolerance Default = new(0.15, 0.5);
}
