using System.Net.WebSockets;
using Swarm.Abstractions;

namespace Swarm.Transport.Errors;

/// <summary>A failure of a connection, whose message is its cause as users should read it.</summary>
internal sealed class ConnectionException(string cause, Exception? inner = null) : IOException(cause, inner)
{
    /// <summary>Whether both ends know of it, by a WebSocket close or the end of a stream between two frames.</summary>
    public bool WasOrderly { get; init; }

    /// <summary>The code that a WebSocket is closed with because of it.</summary>
    public WebSocketCloseStatus? Answer { get; init; }

    public static ConnectionException Closed(int? code, string? reason) =>
        new($"{Causes.PeerClosed} with code {code}{(string.IsNullOrEmpty(reason) ? "" : $", \"{reason}\"")}")
        {
            WasOrderly = true,
            Answer = WebSocketCloseStatus.NormalClosure,
        };

    public static ConnectionException Malformed(Exception error) =>
        new($"the server sent a malformed frame: {BoundedText.Cut(error.Message.TrimEnd('.'), 300)}", error);

    public static ConnectionException FrameTooLarge(int limit, bool wasOrderly = false) =>
        new($"a frame is larger than the limit of {limit} bytes (MaxFrameBytes)")
        {
            WasOrderly = wasOrderly,
            Answer = WebSocketCloseStatus.MessageTooBig,
        };
}
