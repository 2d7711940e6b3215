using System.Diagnostics;

namespace Swarm.Abstractions;

/// <summary>The one source of Swarm's spans, and the tags that they share.</summary>
internal static class SwarmTracing
{
    public const string SourceName = "Swarm";
    public const string BotIdTag = "swarm.bot.id";
    public const string ConnectionIdTag = "swarm.connection.id";

    public static readonly ActivitySource Source = new(SourceName);

    /// <summary>Ends a span, marked with the error if there was one, less its secrets.</summary>
    public static void End(Activity activity, Exception? error, InstanceSecrets? secrets, string? errorType = null)
    {
        if (error is not null && activity.IsAllDataRequested)
        {
            activity.SetStatus(ActivityStatusCode.Error, secrets?.Hide(error.Message) ?? error.Message);
            activity.SetTag("error.type", errorType ?? error.GetType().FullName);
        }

        // Stop() makes the span's parent current, which is wrong wherever the span itself was not.
        var current = Activity.Current;
        activity.Stop();
        if (current != activity)
        {
            Activity.Current = current;
        }
    }
}
