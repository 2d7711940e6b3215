using Swarm.Abstractions;

namespace Swarm.Transport.Errors;

/// <summary>The endings that all of Swarm's transports share.</summary>
internal static class Endings
{
    public static readonly Ending CancelledByCaller = new(EndingKind.CutOff, "The call was cancelled by its caller");
    public static readonly Ending Disconnected = new(EndingKind.Closed, "The bot has disconnected");
    public static readonly Ending BotEnded = Ending.Of(Interruption.BotEnded);

    public static Ending Lost(string endpoint, string cause, bool expected, Exception? error) =>
        new(expected ? EndingKind.Dropped : EndingKind.Unreachable, $"Lost the connection to {endpoint}: {cause}", error);

    /// <summary>A drop that the bot's own network has made.</summary>
    public static Ending Cut(string endpoint) => Lost(endpoint, "dropped by the bot's network", expected: true, null);
}
