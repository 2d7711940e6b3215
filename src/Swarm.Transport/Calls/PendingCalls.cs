using Swarm.Abstractions;
using Swarm.Threading;

namespace Swarm.Transport.Calls;

/// <summary>
/// The open calls of one connection, by id. One timer serves all their deadlines. It is left running when a call ends, so a busy
/// connection sets it once per timeout period rather than twice per call.
/// </summary>
internal sealed class PendingCalls(TimeProvider time) : IDisposable
{
    private static readonly TimeSpan LongestSleep = TimeSpan.FromHours(1);

    private SpinLock _gate = new(enableThreadOwnerTracking: false);

    // Most connections have one call open at a time, which then needs no table.
    private IPendingCall? _newest;
    private Dictionary<long, IPendingCall>? _earlier;
    private ITimer? _timer;
    private long _timerDue = long.MaxValue;
    private bool _disposed;

    public long LastId { get; private set; }

    public void Add(IPendingCall call)
    {
        using (new SpinHold(ref _gate))
        {
            if (_newest is not null)
            {
                (_earlier ??= []).Add(LastId, _newest);
            }

            (call.Id, _newest) = (++LastId, call);
            WakeBy(call.Deadline);
        }
    }

    /// <summary>Watches the deadline of a call that was told to expire, and has moved it instead.</summary>
    public void WakeFor(IPendingCall call)
    {
        using (new SpinHold(ref _gate))
        {
            WakeBy(call.Deadline);
        }
    }

    /// <summary>True for exactly one caller, who then has the right to end the call.</summary>
    public bool Remove(IPendingCall call)
    {
        using (new SpinHold(ref _gate))
        {
            var isNewest = _newest == call;
            _newest = isNewest ? null : _newest;
            return isNewest || _earlier?.Remove(call.Id) == true;
        }
    }

    public IPendingCall? Find(long id)
    {
        using (new SpinHold(ref _gate))
        {
            return id == LastId ? _newest : _earlier?.GetValueOrDefault(id);
        }
    }

    /// <summary>The open calls, oldest first.</summary>
    public IPendingCall[] Snapshot()
    {
        using (new SpinHold(ref _gate))
        {
            return Open();
        }
    }

    public void AbandonAll(Ending ending) => Array.ForEach(Snapshot(), call => call.Abandon(ending));

    public void Interrupt(Interruption reason)
    {
        foreach (var call in Snapshot().Where(call => reason == Interruption.BotEnded || !call.OutlastsIteration))
        {
            call.Abandon(Ending.Of(reason));
        }
    }

    public void Dispose()
    {
        using (new SpinHold(ref _gate))
        {
            _disposed = true;
            _timer?.Dispose();
        }
    }

    private IPendingCall[] Open() =>
        [.. (_earlier?.Values ?? Enumerable.Empty<IPendingCall?>()).Append(_newest).OfType<IPendingCall>().OrderBy(call => call.Id)];

    private void WakeBy(long deadline)
    {
        if (deadline >= _timerDue || _disposed)
        {
            return;
        }

        _timerDue = deadline;
        var milliseconds = ((double)deadline - time.GetTimestamp()) * 1000 / time.TimestampFrequency;
        var sleep = TimeSpan.FromMilliseconds(Math.Clamp(Math.Ceiling(milliseconds), 1, LongestSleep.TotalMilliseconds));
        (_timer ??= CreateTimer()).Change(sleep, Timeout.InfiniteTimeSpan);
    }

    private ITimer CreateTimer()
    {
        // The timer outlives the call that made it, and must not keep that call's span and test context alive.
        using var flow = ExecutionContext.SuppressFlow();
        return time.CreateTimer(
            static calls => ((PendingCalls)calls!).ExpireOverdue(), this, Timeout.InfiniteTimeSpan, Timeout.InfiniteTimeSpan);
    }

    private void ExpireOverdue()
    {
        IPendingCall[] overdue;
        using (new SpinHold(ref _gate))
        {
            var now = time.GetTimestamp();
            var deadlines = Array.ConvertAll(Open(), call => (Call: call, call.Deadline));
            overdue = [.. deadlines.Where(open => open.Deadline <= now).Select(open => open.Call)];
            _timerDue = long.MaxValue;
            WakeBy(deadlines.Select(open => open.Deadline).Where(deadline => deadline > now).DefaultIfEmpty(long.MaxValue).Min());
        }

        Array.ForEach(overdue, call => call.Expire());
    }
}
