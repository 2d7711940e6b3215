namespace Swarm.Reports.Comparison;

/// <summary>One figure of one operation in two runs.</summary>
/// <param name="Figure">Such as <c>p99</c>.</param>
/// <param name="Base">The baseline's value.</param>
/// <param name="New">The new run's value.</param>
/// <param name="Write">Writes a value with its unit.</param>
/// <param name="Finding">What the difference amounts to.</param>
internal sealed record Change(string Figure, double Base, double New, Func<double, string> Write, Finding Finding)
{
    public static string WriteShare(double share) => FormattableString.Invariant($"{share * 100:0.###}%");

    public static string WriteRate(double rate) => FormattableString.Invariant($"{rate:#,0.##}/s");
}

/// <summary>What a <see cref="Change"/> amounts to.</summary>
internal enum Finding
{
    /// <summary>Within the tolerance.</summary>
    Same,

    /// <summary>Beyond the tolerance, on too few samples to tell.</summary>
    TooFew,

    /// <summary>Beyond the tolerance, but no more than chance or one bad moment explains.</summary>
    Noise,

    Improved,
    Regressed,
}
