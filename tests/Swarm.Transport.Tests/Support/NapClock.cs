using System.Collections.Concurrent;
using Microsoft.Extensions.Time.Testing;

namespace Swarm.Transport.Tests.Support;

/// <summary>A fake clock that can move to the end of a network fault's nap and no further, however slow the machine is.</summary>
internal sealed class NapClock : FakeTimeProvider
{
    // Deadlines and keep-alives are longer.
    private static readonly TimeSpan LongestNap = TimeSpan.FromSeconds(1);

    private readonly ConcurrentQueue<DateTimeOffset> _ends = new();

    public override ITimer CreateTimer(TimerCallback callback, object state, TimeSpan dueTime, TimeSpan period)
    {
        var end = GetUtcNow() + dueTime;
        var timer = base.CreateTimer(callback, state, dueTime, period);
        if (dueTime > TimeSpan.Zero && dueTime <= LongestNap)
        {
            _ends.Enqueue(end);
        }

        return timer;
    }

    /// <summary>Ends each nap as it begins, until the task has ended.</summary>
    public async Task NapThrough(Task task)
    {
        await Waiting.Until(() => task.IsCompleted, EndNap);
        await task;
    }

    private void EndNap()
    {
        if (_ends.TryDequeue(out var end) && end > GetUtcNow())
        {
            SetUtcNow(end);
        }
    }
}
