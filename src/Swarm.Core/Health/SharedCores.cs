using System.Security.Cryptography;
using System.Text;

namespace Swarm.Core.Health;

/// <summary>Names the cores that this process may use, so that a controller can tell which agents compete for the same ones.</summary>
internal static class SharedCores
{
    /// <summary>Equal in processes that share their cores. It is a hash, since results are passed around.</summary>
    public static string Name { get; } = Convert.ToHexStringLower(SHA256.HashData(Encoding.UTF8.GetBytes(Describe())), 0, 8);

    private static string Describe()
    {
        // Clones of one image have the same name, but not the same boot. Processes that are pinned apart do not compete.
        var boot = ProcFile.Read(static () => File.ReadAllText("/proc/sys/kernel/random/boot_id"));
        var allowed = ProcFile.Read(static () =>
            File.ReadLines("/proc/self/status").FirstOrDefault(line => line.StartsWith("Cpus_allowed:", StringComparison.Ordinal)));
        return FormattableString.Invariant($"{Environment.MachineName} {boot} {allowed} {Environment.ProcessorCount}");
    }
}
