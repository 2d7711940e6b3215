using System.Globalization;
using Swarm.Abstractions;
using Swarm.Bots.Scheduling;
using Swarm.Bots.Waits;

namespace Swarm.Bots.Libraries;

/// <summary>What one bot's client libraries share: their pending calls, and one lane each way that keeps their messages in order.</summary>
internal sealed class LibraryBridge : IInterruptible
{
    private static readonly TimeSpan DefaultTimeout = TimeSpan.FromSeconds(30);

    private readonly List<TimedOperation> _pending = new(1);
    private ITimer? _timer;
    private bool _isTimerSet;
    private FaultLane? _uplink;
    private FaultLane? _downlink;
    private int _expectedDrops;

    public LibraryBridge(IWaitOwner owner, InstanceScheduler scheduler, SynchronizationContext mainThread, ICallRules? rules)
    {
        (Owner, Scheduler, MainThread, Rules) = (owner, scheduler, mainThread, rules);
        Wire = new BotWire(Bot);
        Pushes = new LibraryPushes(this);
        Bot.Register(this);
    }

    public IWaitOwner Owner { get; }

    public BotContext Bot => Owner.Context;

    public BotWire Wire { get; }

    public InstanceScheduler Scheduler { get; }

    public SynchronizationContext MainThread { get; }

    public ICallRules? Rules { get; }

    public LibraryPushes Pushes { get; }

    /// <summary>How many connections are expected to drop at this moment.</summary>
    public int AwaitedDrops { get; set; }

    /// <summary>Grows with each drop that the scenario asked for or expected.</summary>
    public int Drops => (Bot.Network?.Drops ?? 0) + Volatile.Read(ref _expectedDrops);

    private TimeSpan CallTimeout => Rules?.Timeout ?? DefaultTimeout;

    public Task<T> Call<T>(Operation operation, object? request, Func<CancellationToken, Task> body, CancellationToken cancellation) =>
        !Scheduler.IsOnExclusive ? Schedule<T>(operation, request, body, cancellation)
        : Bot.HasEnded ? Task.FromException<T>(Owner.Ended())
        : new LibraryCall<T>(this, operation, body).Run(request, cancellation);

    /// <summary>Call it on the scheduler, as <see cref="Remove"/>.</summary>
    public void Add(TimedOperation call)
    {
        _pending.Add(call);
        if (!_isTimerSet)
        {
            SetTimer(CallTimeout);
        }
    }

    public void Remove(TimedOperation call) => _pending.Remove(call);

    public void NoteExpectedDrop() => Interlocked.Increment(ref _expectedDrops);

    public FaultLane Lane(MessageKind kind, BotNetwork network)
    {
        ref var lane = ref kind == MessageKind.Request ? ref _uplink : ref _downlink;
        return lane ?? Interlocked.CompareExchange(ref lane, new FaultLane(network), null) ?? lane;
    }

    public void Interrupt(Interruption reason)
    {
        Array.ForEach([.. _pending], call => call.Abandon(Ending.Of(reason)));
        if (reason == Interruption.BotEnded)
        {
            _timer?.Dispose();
            Pushes.End();
        }
    }

    // One timer serves all calls, and is left running when one ends, so a busy bot sets it once for each timeout period.
    private void SetTimer(TimeSpan due)
    {
        _isTimerSet = true;
        (_timer ??= CreateTimer()).Change(TimeSpan.FromMilliseconds(Math.Ceiling(due.TotalMilliseconds)), Timeout.InfiniteTimeSpan);
    }

    private ITimer CreateTimer()
    {
        using var flow = ExecutionContext.SuppressFlow();
        return Bot.Time.CreateTimer(_ => Bot.Inbox.Post(ExpireOverdue), null, Timeout.InfiniteTimeSpan, Timeout.InfiniteTimeSpan);
    }

    private void ExpireOverdue()
    {
        _isTimerSet = false;
        var detail = string.Create(CultureInfo.InvariantCulture, $"No reply within {CallTimeout.TotalSeconds:0.###} s");
        foreach (var call in _pending.FindAll(call => call.Ending is null))
        {
            // The oldest is first.
            if (CallTimeout - Bot.Time.GetElapsedTime(call.Start) is { Ticks: > 0 } left)
            {
                SetTimer(left);
                return;
            }

            call.Abandon(new Ending(EndingKind.TimedOut, detail));
        }
    }

    // Apart from Call, or its closure would be allocated on the direct path too.
    private Task<T> Schedule<T>(Operation operation, object? request, Func<CancellationToken, Task> body, CancellationToken cancellation) =>
        Scheduler.Run(() => Call<T>(operation, request, body, cancellation));
}
