using Swarm.Abstractions;

namespace Swarm.Bots.Libraries;

/// <summary>Takes the pushes of one bot's libraries from any thread, and delivers them in that order.</summary>
internal sealed class LibraryPushes(LibraryBridge bridge)
{
    // A library cannot be told to stop reading, and blocking its thread could starve the very scheduler that would free it.
    internal const int MaxUndelivered = 100_000;

    private readonly TaskCompletionSource _ended = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private Queue<LibraryPush>? _forwarded;
    private int _undelivered;
    private int _overflowed;

    /// <summary>Completes with the bot, after which nothing is delivered.</summary>
    public Task Ended => _ended.Task;

    /// <summary>The event of a wrapped library whose handlers are running.</summary>
    public LibraryPush? Raising { get; set; }

    private BotContext Bot => bridge.Bot;

    /// <summary>For a push that a handler of a wrapped event may be passing on, which has been counted and delayed as that event.</summary>
    public void TakeOrForward(LibraryPush push)
    {
        if (Raising is { } raising && bridge.Scheduler.IsOnExclusive)
        {
            push.ArrivedAt = raising.ArrivedAt;
            (_forwarded ??= new()).Enqueue(push);
        }
        else
        {
            Take(push);
        }
    }

    /// <returns>Whether it will be delivered with no latency added here.</returns>
    public bool Take(LibraryPush push)
    {
        Bot.NamesLibraryMessages = true;
        if (Bot.HasEnded || !TryCount(push))
        {
            return false;
        }

        if (Bot.Network is not { } network)
        {
            Post(push);
            return true;
        }

        return PassThrough(network, push);
    }

    public void Deliver(LibraryPush push)
    {
        Interlocked.Decrement(ref _undelivered);
        if (Bot.HasEnded)
        {
            return;
        }

        bridge.Wire.ReportPush(push.Operation, push.Message, push.Bytes, push.ArrivedAt, push.InjectedDelay);
        push.Raise();
    }

    /// <summary>Called when a handler has returned, so that no wait resumes in the middle of it.</summary>
    public void RaiseForwarded()
    {
        while (_forwarded is not null && _forwarded.TryDequeue(out var next))
        {
            next.Raise();
        }
    }

    public void End() => _ended.TrySetResult();

    private bool PassThrough(BotNetwork network, LibraryPush push)
    {
        var onSockets = Bot.Lent.Routes.HasOwnSockets(push.Operation) ? null : Bot.Lent.DelayOfPush();
        var exposure = new Exposure(onSockets is null ? 1 : 0, true);
        bridge.Lane(MessageKind.Push, network).Pass(MessageKind.Push, push.Operation.Name, push.Bytes, exposure, delay =>
        {
            push.InjectedDelay = delay + (onSockets ?? 0);
            Post(push);
        });
        return onSockets is not null || network.Latency + network.Jitter == TimeSpan.Zero;
    }

    private void Post(LibraryPush push) => Bot.Inbox.Post(push, push.ArrivedAt = Bot.Time.GetTimestamp());

    private bool TryCount(LibraryPush push)
    {
        if (Interlocked.Increment(ref _undelivered) <= MaxUndelivered)
        {
            return true;
        }

        Interlocked.Decrement(ref _undelivered);
        if (Interlocked.Exchange(ref _overflowed, 1) == 0)
        {
            var reason = FormattableString.Invariant($"Pushes of {push.Operation.Name} were lost: more than {MaxUndelivered:N0} waited ")
                + "for one bot. Make its handlers quicker, hold its pushes for less time, or add cores or agents.";
            Bot.Observer.OnOwnLimit(reason);
            Bot.Observer.OnFailed(Bot, new InvalidOperationException(reason));
        }

        return false;
    }
}
