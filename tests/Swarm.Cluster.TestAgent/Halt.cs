using System.Diagnostics;
using System.IO.MemoryMappedFiles;
using System.Runtime.InteropServices;

namespace Swarm.Cluster.TestAgent;

/// <summary>
/// Halts every thread of its process for 14 s while it uses CPU, as a collection of garbage does on a crowded machine. The collector has to
/// wait for a native call, which spins on a lock in a file until another process opens it. It needs Linux.
/// </summary>
public sealed class Halt : ScenarioBase
{
    public override Task Run(ISwarmAgent swarm)
    {
        var path = Path.GetTempFileName();
        using var file = MemoryMappedFile.CreateFromFile(path, FileMode.Open, null, sizeof(int));
        using var view = file.CreateViewAccessor();
        var spinLock = view.SafeMemoryMappedViewHandle.DangerousGetHandle();
        _ = Create(spinLock, isShared: 1);
        var open = $@"\{view.ReadInt32(0)}\0\0\0";
        _ = Take(spinLock);

        using var opener = Process.Start("sh", ["-c", """sleep 14; printf "$0" 1<>"$1"; rm "$1" """, open, path]);
        using var collector = new Timer(_ => GC.Collect(), null, TimeSpan.FromSeconds(0.2), TimeSpan.FromSeconds(0.2));
        _ = Take(spinLock);
        return Task.CompletedTask;
    }

    [DllImport("libc", EntryPoint = "pthread_spin_init")]
    [DefaultDllImportSearchPaths(DllImportSearchPath.SafeDirectories)]
    private static extern int Create(nint spinLock, int isShared);

    [DllImport("libc", EntryPoint = "pthread_spin_lock"), SuppressGCTransition]
    [DefaultDllImportSearchPaths(DllImportSearchPath.SafeDirectories)]
    private static extern int Take(nint spinLock);
}
