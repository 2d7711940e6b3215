using System.Runtime.InteropServices;
using Swarm.Agent.Display;
using Swarm.Core.Timing;

namespace Swarm.Agent.Steering;

/// <summary>Hands the keys of the process's terminal to <see cref="SteeringKeys"/> until it is disposed.</summary>
internal sealed class Keyboard : IDisposable
{
    private static readonly TimeSpan LookAgain = TimeSpan.FromMilliseconds(50);

    // A key that is held down repeats about 30 times a second, which would multiply the load by 17 in that time.
    private static readonly TimeSpan BetweenChanges = TimeSpan.FromMilliseconds(200);

    private readonly ManualResetEventSlim _closing = new();
    private readonly Task _reading;

    private Keyboard(SteeringKeys keys, Action<Line> show) => _reading = DedicatedThread.Run(() => Read(keys, show));

    // The system stops a background job that reads its terminal, as it would one that was started with & or under timeout.
    private static bool IsInForeground => OperatingSystem.IsWindows() || ForegroundGroupOf(0) == OwnGroup();

    /// <summary>Null if the input is no terminal.</summary>
    public static Keyboard? Listen(Helm helm, Action<Line> show) =>
        Console.IsInputRedirected ? null : new Keyboard(new SteeringKeys(helm.Steer), show);

    public void Dispose()
    {
        _closing.Set();
        Task.WaitAny(_reading);
        _closing.Dispose();
    }

    [DllImport("libc", EntryPoint = "tcgetpgrp")]
    [DefaultDllImportSearchPaths(DllImportSearchPath.SafeDirectories)]
    private static extern int ForegroundGroupOf(int descriptor);

    [DllImport("libc", EntryPoint = "getpgrp")]
    [DefaultDllImportSearchPaths(DllImportSearchPath.SafeDirectories)]
    private static extern int OwnGroup();

    private void Read(SteeringKeys keys, Action<Line> show)
    {
        for (var shown = Line.Blank; !_closing.Wait(LookAgain);)
        {
            while (IsInForeground && Console.KeyAvailable)
            {
                if (keys.Press(Console.ReadKey(intercept: true)))
                {
                    DropRepeats();
                }
            }

            if ((IsInForeground ? keys.Hint : Line.Blank) is var hint && hint != shown)
            {
                show(shown = hint);
            }
        }
    }

    private void DropRepeats()
    {
        _closing.Wait(BetweenChanges);
        while (IsInForeground && Console.KeyAvailable)
        {
            Console.ReadKey(intercept: true);
        }
    }
}
