using System.Diagnostics;
using Swarm.Abstractions;
using Swarm.Bots.Hosting;

namespace Swarm.Bots.Instrumentation;

/// <summary>
/// An open scope: its start, its span if anyone listens, and its debug logs. A struct, since every module call opens one.
/// </summary>
internal readonly struct TimedScope(BotHost host, BotContext? bot, Operation operation, Activity? activity, long start)
{
    public Activity? Activity => activity;

    public static TimedScope Begin(BotHost host, BotContext? bot, Operation operation)
    {
        var activity = SwarmTracing.Source.HasListeners() ? SwarmTracing.Source.StartActivity(operation.Name) : null;
        activity?.SetTag(SwarmTracing.BotIdTag, bot?.Id);
        if (host.Environment.DebugLog is { } log)
        {
            ScopeLog.Began(log, bot?.Id, operation.Name);
        }

        return new TimedScope(host, bot, operation, activity, host.Environment.Time.GetTimestamp());
    }

    /// <summary>Hands the caller its own span back, while the scope stays open for the work that was started in it.</summary>
    public void Leave()
    {
        if (activity is not null)
        {
            Activity.Current = activity.Parent;
        }
    }

    public void End(Exception? error = null)
    {
        var end = host.Environment.Time.GetTimestamp();
        if (error is null && activity is null && host.Environment.DebugLog is null)
        {
            host.Observer.OnScopePassed(bot, operation, start, end);
        }
        else
        {
            Report(end, error);
        }
    }

    private void Report(long end, Exception? error)
    {
        var outcome = error is null ? Outcome.Ok : ErrorCodes.OutcomeOf(bot, error);
        host.Observer.OnFinished(bot, new Sample(operation, start, end, outcome) { Error = error });
        if (activity is not null)
        {
            SwarmTracing.End(activity, error);
        }

        if (host.Environment.DebugLog is { } log)
        {
            var elapsed = host.Environment.Time.GetElapsedTime(start, end);
            ScopeLog.Ended(log, bot?.Id, operation.Name, outcome, elapsed.TotalMilliseconds, error?.Message ?? "");
        }
    }
}
