using Swarm.Abstractions;
using Swarm.Transport.Calls;
using Swarm.Transport.Configuration;

namespace Swarm.Transport.Sessions;

/// <summary>A scenario's wait for its connection to drop. While it is pending, a drop is expected.</summary>
internal sealed class DropWait : IPendingCall
{
    private readonly TaskCompletionSource _dropped = new();
    private readonly Session _session;
    private readonly TimeSpan _timeout;

    public DropWait(Session session, TimeSpan timeout)
    {
        (_session, _timeout) = (session, timeout);
        var time = session.Bot.Time;
        Deadline = timeout == Timeout.InfiniteTimeSpan ? long.MaxValue : time.After(time.GetTimestamp(), timeout);
    }

    public long Id { get; set; }

    public long Deadline { get; }

    public Task Dropped => _dropped.Task;

    public void Abandon(Ending ending) => Complete(ending.Kind switch
    {
        EndingKind.Dropped or EndingKind.Unreachable => Task.CompletedTask,
        _ => Task.FromCanceled(new CancellationToken(canceled: true)),
    });

    public void Expire() => Complete(Task.FromException(new TimeoutException(
        $"{_session.Bot.Name} waited {Durations.Text(_timeout)} for its connection to {_session.Endpoint.Text} to drop.")));

    private void Complete(Task result)
    {
        if (_session.Calls.Remove(this))
        {
            _session.Bot.Post(() => _dropped.SetFromTask(result));
        }
    }
}
