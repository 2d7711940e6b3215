using System.Globalization;

namespace Swarm.Core.Health;

/// <summary>Reads this process's use of file descriptors from <c>/proc</c>. Where there is none, the answers are null.</summary>
internal static class DescriptorLimit
{
    private const string Heading = "Max open files";

    public static long? Read() => OnLinux(() =>
        File.ReadLines("/proc/self/limits").FirstOrDefault(line => line.StartsWith(Heading, StringComparison.Ordinal)) is { } line
        && long.TryParse(line[Heading.Length..].TrimStart().Split(' ')[0], CultureInfo.InvariantCulture, out var limit) ? limit : null);

    public static long? CountOpen() => OnLinux(() => Directory.EnumerateFileSystemEntries("/proc/self/fd").LongCount());

    private static long? OnLinux(Func<long?> read)
    {
        try
        {
            return OperatingSystem.IsLinux() ? read() : null;
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            // Reading takes a descriptor too, and there may be none left.
            return null;
        }
    }
}
