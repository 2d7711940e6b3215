using System.Diagnostics;
using Microsoft.Extensions.Logging;
using Swarm.Abstractions;

namespace Swarm.Bots.Instrumentation;

/// <summary>Begins the scopes of one instance, and decides how each one counts.</summary>
/// <param name="observer">Hears of each scope's end.</param>
/// <param name="time">The instance's clock.</param>
/// <param name="log">Null unless debug logs are on.</param>
internal sealed class ScopeRecorder(BotObserver observer, TimeProvider time, ILogger? log)
{
    // An exception passes only as many scopes as are nested. When more are held, that of the oldest was evidently caught.
    private const int MaxHeld = 32;

    private List<HeldScope>? _held;
    private long _lastCutOffAt = long.MinValue;

    public TimedScope Begin(BotContext? bot, Operation operation)
    {
        var activity = SwarmTracing.Source.HasListeners() && observer.IsTraced ? SwarmTracing.Source.StartActivity(operation.Name) : null;
        activity?.SetTag(SwarmTracing.BotIdTag, bot?.Id);
        if (log is not null)
        {
            ScopeLog.Began(log, bot?.Id, operation.Name);
        }

        return new TimedScope(bot, operation, activity, time.GetTimestamp());
    }

    public void End(in TimedScope scope, Exception? error = null)
    {
        var end = time.GetTimestamp();
        if (error is null && scope.Activity is null && log is null)
        {
            observer.OnScopePassed(scope.Bot, scope.Operation, scope.Start, end);
            return;
        }

        if (error is not null)
        {
            Release(error, releaseAll: false);
        }

        Report(scope, end, error);
    }

    /// <summary>Stops a scope's clock, and puts off its outcome until it is known whether one of these exceptions left it.</summary>
    public void Hold(in TimedScope scope, Exception[] suspects)
    {
        scope.Leave();
        scope.Activity?.SetEndTime(DateTime.UtcNow);
        var held = LazyInitializer.EnsureInitialized(ref _held, static () => []);
        HeldScope oldest;
        lock (held)
        {
            held.Add(new HeldScope(scope, time.GetTimestamp(), suspects));
            if (held.Count <= MaxHeld)
            {
                return;
            }

            oldest = held[0];
            held.RemoveAt(0);
        }

        ReportHeld(oldest, error: null);
    }

    /// <summary>Ends a step: held scopes have failed if <paramref name="thrown"/> left them, and have otherwise passed.</summary>
    public void Settle(Exception? thrown) => Release(thrown, releaseAll: true);

    /// <summary>Notes that work was cut off while the backend kept it waiting. A scope that is cancelled with it keeps its time.</summary>
    public void NoteCutOff() => Volatile.Write(ref _lastCutOffAt, time.GetTimestamp());

    private void Release(Exception? thrown, bool releaseAll)
    {
        if (_held is { Count: > 0 } held)
        {
            Release(held, thrown, releaseAll);
        }
    }

    // Apart from the check, or its closure would be allocated for every iteration.
    private void Release(List<HeldScope> held, Exception? thrown, bool releaseAll)
    {
        List<HeldScope> released;
        lock (held)
        {
            released = held.FindAll(scope => releaseAll || scope.FindCause(thrown) is not null);
            held.RemoveAll(released.Contains);
        }

        foreach (var scope in released)
        {
            ReportHeld(scope, scope.FindCause(thrown));
        }
    }

    private void ReportHeld(HeldScope held, Exception? error)
    {
        // Ending a span makes its parent the present one, which by now it is not.
        var present = Activity.Current;
        Report(held.Scope, held.End, error);
        Activity.Current = present;
    }

    private void Report(in TimedScope scope, long end, Exception? error)
    {
        var outcome = error is null ? Outcome.Ok : ErrorCodes.OutcomeOf(scope.Bot, error);
        if (outcome == Outcome.Cancelled && Volatile.Read(ref _lastCutOffAt) >= scope.Start)
        {
            outcome = Outcome.CutOff;
        }

        observer.OnFinished(scope.Bot, new Sample(scope.Operation, scope.Start, end, outcome) { Error = error });
        if (scope.Activity is { } activity)
        {
            SwarmTracing.End(activity, error, observer.Secrets);
        }

        if (log is not null)
        {
            var elapsed = time.GetElapsedTime(scope.Start, end);
            var said = error is null ? "" : observer.Secrets?.Hide(error.Message) ?? error.Message;
            ScopeLog.Ended(log, scope.Bot?.Id, scope.Operation.Name, outcome, elapsed.TotalMilliseconds, said);
        }
    }

    private sealed record HeldScope(TimedScope Scope, long End, Exception[] Suspects)
    {
        /// <summary>The suspect that <paramref name="thrown"/> is or wraps.</summary>
        public Exception? FindCause(Exception? thrown) =>
            thrown is null || Suspects.Contains(thrown) ? thrown : FindCause(thrown.InnerException);
    }
}
