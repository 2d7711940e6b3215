using System.ComponentModel;
using System.Net.Sockets;
using System.Runtime.InteropServices;

namespace Swarm.Benchmarks.Polling;

/// <summary>One plain <c>epoll</c> loop, which lasts as long as its process.</summary>
internal sealed class Poller
{
    private const int Add = 1;
    private const int Readable = 1;
    private const int Batch = 1024;
    private const int SpinMs = 10;

    // An event is its flags and eight bytes of data, which only x64 packs together.
    private static readonly int IntsPerEvent = RuntimeInformation.ProcessArchitecture == Architecture.X64 ? 3 : 4;
    private static readonly int DataAt = IntsPerEvent - 2;

    private readonly int _epoll = Create(0);
    private readonly List<Action> _handlers = [];

    /// <summary>Calls <paramref name="onReadable"/> whenever the socket has something to read, until it is closed.</summary>
    public void Watch(Socket socket, Action onReadable)
    {
        var interest = new int[IntsPerEvent];
        (interest[0], interest[DataAt]) = (Readable, _handlers.Count);
        _handlers.Add(onReadable);
        if (Control(_epoll, Add, (int)socket.Handle, interest) != 0)
        {
            throw new Win32Exception();
        }
    }

    /// <summary>Runs the handlers on this thread until the process's input closes, as it does when the benchmark ends in any way.</summary>
    /// <param name="spins">
    /// Whether it stays awake while traffic comes. A server does, or each send would pay for waking it, which no real network charges.
    /// </param>
    public int Run(bool spins)
    {
        _ = Task.Run(() =>
        {
            Console.In.ReadToEnd();
            Environment.Exit(0);
        });
        var events = new int[Batch * IntsPerEvent];
        var awakeUntil = 0L;
        while (true)
        {
            // It is -1 after the process was suspended.
            var ready = Wait(_epoll, events, Batch, spins && Environment.TickCount64 < awakeUntil ? 0 : Timeout.Infinite);
            awakeUntil = spins && ready > 0 ? Environment.TickCount64 + SpinMs : awakeUntil;
            for (var index = 0; index < ready; index++)
            {
                _handlers[events[(index * IntsPerEvent) + DataAt]]();
            }
        }
    }

    [DllImport("libc", EntryPoint = "epoll_create1")]
    private static extern int Create(int flags);

    [DllImport("libc", EntryPoint = "epoll_ctl", SetLastError = true)]
    private static extern int Control(int epoll, int operation, int descriptor, int[] interest);

    [DllImport("libc", EntryPoint = "epoll_wait")]
    private static extern int Wait(int epoll, [Out] int[] events, int most, int timeoutMs);
}
