using Swarm.Results;

namespace Swarm.Core.Health;

/// <summary>Works out how many instances this process may make unasked.</summary>
internal static class ProcessRoom
{
    /// <summary>The runtime holds about two descriptors for each assembly that it has loaded.</summary>
    public const int ReservedDescriptors = 150;

    // Enough for a pair of bots, or for both ends of one bot's connection to a local backend.
    private const int DescriptorsPerInstance = 2;

    // Several times what an instance with a connected bot takes, since other agents on this machine count on the same free memory.
    private const int BytesPerInstance = 256 * 1024;
    private const int MinByMemory = 1000;

    public static InstanceLimit Measure()
    {
        var memory = GC.GetGCMemoryInfo();
        return Of(
            DescriptorLimit.Read() - DescriptorLimit.CountOpen(),
            Math.Min(memory.TotalAvailableMemoryBytes, memory.HighMemoryLoadThresholdBytes - memory.MemoryLoadBytes));
    }

    /// <param name="freeDescriptors">Null where the system does not tell.</param>
    /// <param name="freeBytes">Of memory.</param>
    public static InstanceLimit Of(long? freeDescriptors, long freeBytes)
    {
        var byMemory = (int)Math.Clamp(freeBytes / BytesPerInstance, MinByMemory, ShapePlan.HighestLevel);
        return (freeDescriptors - ReservedDescriptors) / DescriptorsPerInstance is { } byDescriptors && byDescriptors < byMemory
            ? new InstanceLimit((int)Math.Max(1, byDescriptors), InstanceLimitSource.Descriptors)
            : new InstanceLimit(byMemory, InstanceLimitSource.Memory);
    }
}
