namespace Swarm.Bots.Stories;

/// <summary>How much one flight recorder holds. Sizes are those on the wire.</summary>
/// <param name="Steps">A power of two.</param>
/// <param name="MessageBytes">Of a larger message only the size is kept.</param>
/// <param name="TotalBytes">Past this, the oldest messages are let go.</param>
/// <param name="MessageLength">A message is cut to this many characters in a story.</param>
internal sealed record RecorderLimits(int Steps, int MessageBytes, int TotalBytes, int MessageLength)
{
    /// <summary>For each of many thousands of instances.</summary>
    public static RecorderLimits Load { get; } = new(64, 2 << 10, 8 << 10, 1000);

    /// <summary>For a script or a repro, where there are few.</summary>
    public static RecorderLimits Full { get; } = new(1024, 64 << 10, 1 << 20, 4000);
}
