using System.Globalization;
using System.Runtime.InteropServices;

namespace Swarm.Core.Health;

/// <summary>Reads this process's use of file descriptors from <c>/proc</c>. Where there is none, the answers are null.</summary>
internal static class DescriptorLimit
{
    private const string Heading = "Max open files";

    public static long? Read() => ProcFile.Read<long?>(() =>
        File.ReadLines("/proc/self/limits").FirstOrDefault(line => line.StartsWith(Heading, StringComparison.Ordinal)) is { } line
        && long.TryParse(line[Heading.Length..].TrimStart().Split(' ')[0], CultureInfo.InvariantCulture, out var limit) ? limit : null);

    // Directory's own listing looks up what each link points to, which took an eighth of the CPU of an agent with 19,000 idle bots.
    public static long? CountOpen()
    {
        var folder = OperatingSystem.IsLinux() ? OpenFolder("/proc/self/fd\0"u8.ToArray()) : 0;
        if (folder == 0)
        {
            return null;
        }

        // The first two entries are "." and "..".
        var count = -2L;
        while (ReadEntry(folder) != 0)
        {
            count++;
        }

        _ = CloseFolder(folder);
        return count;
    }

    [DllImport("libc", EntryPoint = "opendir")]
    [DefaultDllImportSearchPaths(DllImportSearchPath.SafeDirectories)]
    private static extern nint OpenFolder(byte[] path);

    [DllImport("libc", EntryPoint = "readdir")]
    [DefaultDllImportSearchPaths(DllImportSearchPath.SafeDirectories)]
    private static extern nint ReadEntry(nint folder);

    [DllImport("libc", EntryPoint = "closedir")]
    [DefaultDllImportSearchPaths(DllImportSearchPath.SafeDirectories)]
    private static extern int CloseFolder(nint folder);
}
