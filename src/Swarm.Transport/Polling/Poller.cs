using System.Diagnostics;

namespace Swarm.Transport.Polling;

/// <summary>
/// Asks the kernel which sockets have news, as one more item in the thread pool's queue. Under load it takes its turn after the work
/// that it found the last time, so no thread is woken for a reply; the runtime's own socket thread is woken for nearly every one. Only
/// when there is no news does a thread of its own wait for some.
/// </summary>
/// <remarks>It runs nobody's code itself, so a scenario that blocks a thread holds up no other socket.</remarks>
internal sealed class Poller : IThreadPoolWorkItem
{
    // Asking takes a few percent of a call's CPU, so one poller would be the limit of a large machine.
    private const int CoresPerPoller = 4;

    private const int MinPerTurn = 32;
    private const int MaxPerTurn = 4096;
    private const int MinPerSecond = 10_000;

    private static readonly bool IsSingleCore = Environment.ProcessorCount == 1;
    private static readonly Lock Gate = new();
    private static readonly Poller?[] Pollers = new Poller?[(Environment.ProcessorCount + CoresPerPoller - 1) / CoresPerPoller];
    private static IPolled?[] _byDescriptor = new IPolled?[1024];

    private readonly int _sockets = Checked(Linux.EpollCreate(Linux.CloseOnExec));

    // It holds only the other epoll, and is armed for one event each time that the sockets have gone quiet.
    private readonly int _alarm = Checked(Linux.EpollCreate(Linux.CloseOnExec));
    private readonly int[] _events = new int[MaxPerTurn * Linux.EventWords];
    private readonly ReadyReaders _ready = new();
    private long _lastTurnAt;
    private bool _isAsleep = true;

    private Poller()
    {
        Control(_alarm, Linux.EpollAdd, _sockets, Readiness.Readable | Readiness.OnlyOnce);
        new Thread(WaitForNews) { IsBackground = true, Name = "Swarm sockets" }.UnsafeStart();
    }

    /// <summary>Starts watching a socket. Closing the socket ends that.</summary>
    public static void Watch(int descriptor, IPolled socket, Readiness wanted)
    {
        lock (Gate)
        {
            if (descriptor >= _byDescriptor.Length)
            {
                Array.Resize(ref _byDescriptor, descriptor * 2);
            }

            _byDescriptor[descriptor] = socket;
            var poller = Pollers[descriptor % Pollers.Length] ??= new Poller();
            Control(poller._sockets, Linux.EpollAdd, descriptor, wanted | Readiness.OnlyChanges);
        }
    }

    /// <summary>Has the thread pool run the reader of a socket that is watched.</summary>
    public static void Resume(int descriptor, IThreadPoolWorkItem reader) => Pollers[descriptor % Pollers.Length]!._ready.Add(reader);

    /// <summary>
    /// Called before a datagram is sent. On a single core, news would wake the poller's own thread only to interrupt the sender, so the
    /// poller takes its turn after the sender's work instead.
    /// </summary>
    public static void ExpectNews()
    {
        if (IsSingleCore && Pollers[0] is { _isAsleep: true } poller && poller.TryWake())
        {
            Control(poller._alarm, Linux.EpollModify, poller._sockets, Readiness.OnlyOnce);
            ThreadPool.UnsafeQueueUserWorkItem(poller, preferLocal: false);
        }
    }

    /// <summary>Lets go of a socket that is being closed.</summary>
    public static void Forget(int descriptor, IPolled socket)
    {
        lock (Gate)
        {
            if (descriptor < _byDescriptor.Length && _byDescriptor[descriptor] == socket)
            {
                _byDescriptor[descriptor] = null;
            }
        }
    }

    void IThreadPoolWorkItem.Execute()
    {
        var (events, words) = (_events, Linux.EventWords);
        var count = Linux.EpollWait(_sockets, events, NextShare(), milliseconds: 0);
        if (count <= 0)
        {
            Volatile.Write(ref _isAsleep, true);
            Control(_alarm, Linux.EpollModify, _sockets, Readiness.Readable | Readiness.OnlyOnce);
            return;
        }

        var sockets = Volatile.Read(ref _byDescriptor);
        for (var end = words; end <= count * words; end += words)
        {
            sockets[events[end - 2]]?.OnReady((Readiness)events[end - words]);
        }

        ThreadPool.UnsafeQueueUserWorkItem(this, preferLocal: false);
    }

    private static void Control(int epoll, int operation, int descriptor, Readiness wanted)
    {
        Span<int> request = [(int)wanted, 0, 0, 0];
        request[Linux.EventWords - 2] = descriptor;
        Checked(Linux.EpollControl(epoll, operation, descriptor, request));
    }

    private static int Checked(int result) => Linux.OrError(result) is < 0 and var error ? throw Linux.ErrorOf(-error) : result;

    // A reply may pass the pool's queue several times. With few replies under way at once, it finds its bot's objects still in the core's
    // cache, which saves 1,000 SignalR bots a tenth of their CPU. The longer the queue has kept the poller waiting, the more it takes, so
    // that other work cannot starve the sockets.
    private int NextShare()
    {
        var (before, now) = (_lastTurnAt, _lastTurnAt = Stopwatch.GetTimestamp());
        return (int)Math.Clamp(Stopwatch.GetElapsedTime(before, now).TotalSeconds * MinPerSecond, MinPerTurn, MaxPerTurn);
    }

    private bool TryWake() => Interlocked.Exchange(ref _isAsleep, false);

    private void WaitForNews()
    {
        Span<int> news = stackalloc int[Linux.EventWords];
        while (true)
        {
            if (Linux.EpollWait(_alarm, news, most: 1, Timeout.Infinite) > 0 && TryWake())
            {
                ThreadPool.UnsafeQueueUserWorkItem(this, preferLocal: false);
            }
        }
    }
}
