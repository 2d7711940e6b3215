using System.Globalization;
using Swarm.Abstractions;
using Swarm.Bots.Errors;

namespace Swarm.Bots.Waits;

/// <summary>What every wait has: a clock, a timeout, and an end when its bot is interrupted. It ends on the exclusive scheduler.</summary>
/// <remarks>Its stakes ride along as its task's state, where code that is handed only the task can raise them.</remarks>
internal abstract class Wait<TResult>(IWaitOwner owner, Operation operation, TimeSpan? timeout, WaitStakes stakes)
    : TaskCompletionSource<TResult>(stakes), IInboxItem, IInterruptible
{
    private readonly TimeSpan _timeout = timeout ?? owner.WaitTimeout;
    private ITimer? _timer;
    private long _armedAt;

    protected IWaitOwner Owner => owner;

    protected long Now => owner.Context.Time.GetTimestamp();

    protected bool HasEnded { get; private set; }

    public void Interrupt(Interruption reason)
    {
        // Whatever ends it, the backend has kept it waiting this long. It is no error: it may be the loser of a race between two waits.
        var now = Now;
        if (!End(Outcome.CutOff, now))
        {
            return;
        }

        if (reason == Interruption.BotEnded)
        {
            if (stakes.AreHigh && _timeout != Timeout.InfiniteTimeSpan)
            {
                owner.Context.Observer.OnAbandoned(owner.Context, new Sample(operation, _armedAt, now, Outcome.CutOff));
            }

            SetCanceled();
            return;
        }

        // Not inline: the waiter would go on to its next step while other bots are still being interrupted.
        var failure = reason == Interruption.IterationFailed ? owner.Failure : null;
        owner.Context.Inbox.Post(failure is null ? SetCanceled : () => SetException(failure));
    }

    public void Fail(Exception error)
    {
        if (End(Outcome.Error, Now, error))
        {
            SetException(error);
        }
    }

    // The timeout goes through the inbox, so that a push which arrived in time wins however busy the scheduler is.
    void IInboxItem.Deliver()
    {
        if (!HasEnded)
        {
            OnTimeout();
        }
    }

    protected void Arm()
    {
        var bot = owner.Context;
        if (bot.HasEnded)
        {
            throw owner.Ended();
        }

        _armedAt = bot.Time.GetTimestamp();
        _timer = bot.Time.CreateTimer(static wait => ((Wait<TResult>)wait!).PostTimeout(), this, _timeout, Timeout.InfiniteTimeSpan);
        bot.Observer.OnStarted(bot, operation, _armedAt, message: null, bytes: 0);
        bot.Register(this);
    }

    /// <summary>Records the wait's end, unless it has ended already.</summary>
    protected bool End(Outcome outcome, long timestamp, Exception? error = null, object? message = null)
    {
        if (HasEnded)
        {
            return false;
        }

        var bot = owner.Context;
        HasEnded = true;
        _timer?.Dispose();
        bot.Unregister(this);
        Detach();
        bot.Observer.OnFinished(
            bot,
            new Sample(operation, _armedAt, Math.Max(_armedAt, timestamp), outcome) { Error = error, Message = message });
        return true;
    }

    protected WaitTimeoutException EndByTimeout(string detail, MissedPushes? pushes = null)
    {
        var bot = owner.Context;
        var error = new WaitTimeoutException(
            string.Create(CultureInfo.InvariantCulture, $"{bot.Name} waited {_timeout.TotalSeconds:0.###} s for {operation.Name}"),
            detail)
        {
            Pushes = pushes,
        };
        End(stakes.Judge(error, bot.Observer, bot, operation, bot.Time), Now, error);
        return error;
    }

    protected abstract void Detach();

    protected abstract void OnTimeout();

    private void PostTimeout() => owner.Context.Inbox.Post(this, Now);
}
