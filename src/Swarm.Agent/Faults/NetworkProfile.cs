namespace Swarm.Agent.Faults;

/// <summary>The faults of a kind of network, as the presets of Unity's Network Simulator give them.</summary>
/// <param name="Name">What <c>--network</c> calls it.</param>
/// <param name="DelayMs">The mean delay of a packet, in each direction.</param>
/// <param name="SpreadMs">How far a packet's delay may be from that, either way.</param>
/// <param name="Loss">The share of datagrams that is lost in each direction, or null if none is.</param>
internal sealed record NetworkProfile(string Name, int DelayMs, int SpreadMs, double? Loss = null)
{
    private static readonly NetworkProfile[] All =
    [
        new("fiber", 10, 1),
        new("cable", 25, 5),
        new("dsl", 30, 10),
        new("wifi", 32, 12, 0.02),
        new("congested", 50, 50, 0.01),
        new("satellite", 100, 10),
        new("5g", 30, 20, 0.04),
        new("4g", 100, 20, 0.04),
        new("3g", 360, 30, 0.07),
        new("2g", 520, 50, 0.07),
    ];

    public static string Names => string.Join(", ", All.Select(profile => profile.Name));

    /// <summary>The shortest round trip.</summary>
    public TimeSpan Latency => TimeSpan.FromMilliseconds(2 * (DelayMs - SpreadMs));

    /// <summary>From the shortest round trip to the longest.</summary>
    public TimeSpan Jitter => TimeSpan.FromMilliseconds(4 * SpreadMs);

    /// <exception cref="FormatException">No profile has that name.</exception>
    public static NetworkProfile Parse(string text) =>
        Array.Find(All, profile => profile.Name.Equals(text.Trim(), StringComparison.OrdinalIgnoreCase))
        ?? throw new FormatException($"\"{text}\" is no kind of network. Write one of {Names}.");
}
