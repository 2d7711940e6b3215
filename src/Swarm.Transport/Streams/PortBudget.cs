using System.Globalization;

namespace Swarm.Transport.Streams;

/// <summary>
/// Says whether a socket may close in order. That keeps its port in TIME_WAIT for a minute or two, which would cap a generator at about 470
/// new connections a second. A reset frees the port at once but fills a server's log, so it is kept for when ports are scarce.
/// </summary>
/// <param name="ports">How many the system has for outgoing connections.</param>
/// <param name="countTaken">How many are open or in TIME_WAIT in all processes, or 0 where the system does not say.</param>
/// <param name="time">The real clock, which TIME_WAIT runs on.</param>
internal sealed class PortBudget(int ports, Func<int> countTaken, TimeProvider time)
{
    private const int PortsOfWindowsAndMacOS = 16_384;
    private static readonly TimeSpan TimeWait = TimeSpan.FromSeconds(OperatingSystem.IsWindows() ? 120 : 60);
    private static readonly TimeSpan CountInterval = TimeSpan.FromMilliseconds(100);

    private readonly Queue<long> _closes = new();
    private long? _countedAt;
    private int _taken;

    public static PortBudget OfMachine { get; } = new(
        WordsOf("/proc/sys/net/ipv4/ip_local_port_range") is [var low, var high] ? Number(high) - Number(low) + 1 : PortsOfWindowsAndMacOS,
        CountTakenOnMachine,
        TimeProvider.System);

    public bool TryCloseInOrder()
    {
        lock (_closes)
        {
            var now = time.GetTimestamp();
            while (_closes.TryPeek(out var oldest) && time.GetElapsedTime(oldest, now) >= TimeWait)
            {
                _closes.Dequeue();
            }

            if (_countedAt is not { } last || time.GetElapsedTime(last, now) >= CountInterval)
            {
                (_taken, _countedAt) = (countTaken(), now);
            }

            // Linux gives connects the even ports first, and searches long for one as that half fills up.
            var isPlentiful = Math.Max(_taken, _closes.Count) < ports / 3;
            if (isPlentiful)
            {
                _closes.Enqueue(now);
            }

            return isPlentiful;
        }
    }

    private static int CountTakenOnMachine() =>
        WordsOf("/proc/net/sockstat").SkipWhile(word => word != "TCP:").ToArray() is [_, "inuse", var open, _, _, "tw", var waiting, ..]
            ? Number(open) + Number(waiting)
            : 0;

    private static int Number(string word) => int.Parse(word, CultureInfo.InvariantCulture);

    private static string[] WordsOf(string file)
    {
        try
        {
            return OperatingSystem.IsLinux() ? File.ReadAllText(file).Split([' ', '\t', '\n'], StringSplitOptions.RemoveEmptyEntries) : [];
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            // A process that has run out of descriptors must still be able to close one.
            return [];
        }
    }
}
