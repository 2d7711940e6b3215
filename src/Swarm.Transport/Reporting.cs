using System.Diagnostics;
using Swarm.Abstractions;

namespace Swarm.Transport;

/// <summary>Opens the spans of calls and connects, and reports how they ended.</summary>
internal static class Reporting
{
    public const string TraceParentHeader = "traceparent";

    /// <summary>Null unless somebody listens. The span does not become current.</summary>
    public static Activity? StartSpan(Operation operation, BotContext bot, string? connectionId, ActivityContext parent = default)
    {
        if (!SwarmTracing.Source.HasListeners())
        {
            return null;
        }

        var current = Activity.Current;
        var span = SwarmTracing.Source.StartActivity(operation.Name, ActivityKind.Client, parent);
        Activity.Current = current;
        return span?.SetTag(SwarmTracing.BotIdTag, bot.Id).SetTag(SwarmTracing.ConnectionIdTag, connectionId);
    }

    /// <summary>What to send as <c>traceparent</c>. An unsampled call has no span, and passes its parent's decision on.</summary>
    public static string? TraceParent(Activity? span) =>
        (span ?? Activity.Current) is { IdFormat: ActivityIdFormat.W3C } sent ? sent.Id : null;

    /// <summary>Turns an error that the scenario declared into <see cref="Outcome.Expected"/>.</summary>
    public static Outcome Judge(this BotContext bot, Outcome outcome, string? errorCode) =>
        outcome is Outcome.Error or Outcome.Timeout && errorCode is not null && bot.Expects(errorCode) ? Outcome.Expected : outcome;

    public static void Report(this BotContext bot, in Sample sample, Activity? span)
    {
        if (span is not null)
        {
            // The span ends with the arrival, as the sample does, however long the scheduler took to get to it.
            var end = DateTime.UtcNow - bot.Time.GetElapsedTime(sample.End);
            span.SetEndTime(end > span.StartTimeUtc ? end : span.StartTimeUtc);
            SwarmTracing.End(span, sample.Outcome is Outcome.Error or Outcome.Timeout ? sample.Error : null);
        }

        bot.Observer.OnFinished(bot, sample);
    }
}
