using Swarm.Abstractions;

namespace Swarm.Transport.Errors;

/// <summary>A failure of a connection, whose message is its cause as users should read it.</summary>
internal sealed class ConnectionException(string cause, Exception? inner = null) : IOException(cause, inner)
{
    /// <summary>Whether the peer has been told, by a WebSocket close.</summary>
    public bool WasOrderly { get; init; }

    public static ConnectionException Closed(int? code, string? reason) =>
        new($"{Causes.PeerClosed} with code {code}{(string.IsNullOrEmpty(reason) ? "" : $", \"{reason}\"")}") { WasOrderly = true };

    public static ConnectionException Malformed(Exception error) =>
        new($"the server sent a malformed frame: {BoundedText.Cut(error.Message.TrimEnd('.'), 300)}", error);

    public static ConnectionException FrameTooLarge(int limit, bool wasOrderly = false) =>
        new($"a frame is larger than the limit of {limit} bytes (MaxFrameBytes)") { WasOrderly = wasOrderly };
}
