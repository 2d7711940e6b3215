using System.Globalization;
using Swarm.Abstractions;

namespace Swarm.Bots.Subscriptions;

/// <summary>What every wait has: a clock, a timeout, and an end when its bot is interrupted. It ends on the exclusive scheduler.</summary>
internal abstract class Wait<TResult>(BotRuntime runtime, Operation operation, TimeSpan? timeout)
    : TaskCompletionSource<TResult>, IInboxItem, IInterruptible
{
    private readonly TimeSpan _timeout = timeout ?? runtime.Host.Environment.Options.WaitTimeout;
    private ITimer? _timer;
    private long _armedAt;

    protected BotRuntime Runtime => runtime;

    protected bool HasEnded { get; private set; }

    public void Interrupt(Interruption reason)
    {
        if (!End(reason == Interruption.GraceOver ? Outcome.CutOff : Outcome.Cancelled, runtime.Time.GetTimestamp()))
        {
            return;
        }

        if (reason == Interruption.BotEnded)
        {
            SetCanceled();
            return;
        }

        // Not inline: the waiter would go on to its next step while other bots are still being interrupted.
        var failure = reason == Interruption.IterationFailed ? runtime.Host.Failure : null;
        runtime.Context.Inbox.Post(failure is null ? SetCanceled : () => SetException(failure));
    }

    public void Fail(Exception error)
    {
        if (End(Outcome.Error, runtime.Time.GetTimestamp(), error))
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
        var bot = runtime.Context;
        if (bot.HasEnded)
        {
            throw runtime.Ended();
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

        var bot = runtime.Context;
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
        var error = new WaitTimeoutException(
            string.Create(CultureInfo.InvariantCulture, $"{runtime.Name} waited {_timeout.TotalSeconds:0.###} s for {operation.Name}"),
            detail)
        {
            Pushes = pushes,
        };
        End(Outcome.Timeout, runtime.Time.GetTimestamp(), error);
        return error;
    }

    protected abstract void Detach();

    protected abstract void OnTimeout();

    private void PostTimeout() => runtime.Context.Inbox.Post(this, runtime.Time.GetTimestamp());
}
