using System.Globalization;

namespace Swarm.Core.Health;

/// <summary>Reads this process's use of file descriptors from <c>/proc</c>. Where there is none, the answers are null.</summary>
internal static class DescriptorLimit
{
    private const string Heading = "Max open files";

    public static long? Read() => ProcFile.Read<long?>(() =>
        File.ReadLines("/proc/self/limits").FirstOrDefault(line => line.StartsWith(Heading, StringComparison.Ordinal)) is { } line
        && long.TryParse(line[Heading.Length..].TrimStart().Split(' ')[0], CultureInfo.InvariantCulture, out var limit) ? limit : null);

    public static long? CountOpen() => ProcFile.Read<long?>(() => Directory.EnumerateFileSystemEntries("/proc/self/fd").LongCount());
}
