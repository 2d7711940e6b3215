using System.Runtime.InteropServices;

namespace Swarm.Bots.Hosting;

/// <summary>
/// Has Windows end this process's sleeps and timers to the millisecond, and not on a grid of 15.6 ms. A high-resolution waitable timer
/// would serve pacing and ticks too, but not injected latency and think times, which wait on the runtime's timers.
/// </summary>
internal static class TimerResolution
{
    private const nint ThisProcess = -1;
    private const int PowerThrottling = 4;
    private const uint IgnoreTimerResolution = 4;

    /// <summary>Lasts until the process ends.</summary>
    public static void Raise()
    {
        if (!OperatingSystem.IsWindows())
        {
            return;
        }

        try
        {
            _ = BeginPeriod(milliseconds: 1);

            // Windows 11 would ignore that while the window is hidden. Earlier ones never do, and refuse this call.
            var throttling = new Throttling(Version: 1, Chosen: IgnoreTimerResolution, TurnedOn: 0);
            _ = SetProcessInformation(ThisProcess, PowerThrottling, in throttling, Marshal.SizeOf<Throttling>());
        }
        catch (Exception error) when (error is DllNotFoundException or EntryPointNotFoundException)
        {
            // Nano Server has no multimedia library. Late starts and ticks are reported there as anywhere.
        }
    }

    [DllImport("winmm", EntryPoint = "timeBeginPeriod")]
    [DefaultDllImportSearchPaths(DllImportSearchPath.System32)]
    private static extern uint BeginPeriod(uint milliseconds);

    [DllImport("kernel32")]
    [DefaultDllImportSearchPaths(DllImportSearchPath.System32)]
    private static extern int SetProcessInformation(nint process, int kind, in Throttling information, int bytes);

    private readonly record struct Throttling(uint Version, uint Chosen, uint TurnedOn);
}
