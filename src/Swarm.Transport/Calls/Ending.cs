using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Transport.Sockets;

namespace Swarm.Transport.Calls;

/// <summary>Why a call, or a connection with all of its calls, has ended.</summary>
/// <param name="Code">The status that the caller sees.</param>
/// <param name="Outcome">How it is counted, unless the scenario expects the code.</param>
/// <param name="Detail">A sentence for people.</param>
/// <param name="Cause">What was thrown underneath. The engine looks in it for a lack of ports or descriptors.</param>
internal sealed record Ending(StatusCode Code, Outcome Outcome, string Detail, Exception? Cause = null)
{
    public static readonly Ending Ok = new(StatusCode.OK, Outcome.Ok, "");
    public static readonly Ending CancelledByCaller = Cancelled("The call was cancelled by its caller");
    public static readonly Ending Disconnected = Cancelled("The bot has disconnected") with { EndsStreamsQuietly = true };
    public static readonly Ending BotEnded = Cancelled("The bot has ended") with { EndsStreamsQuietly = true };

    private static readonly Ending IterationFailed = Cancelled("The iteration has failed for another cause");

    private static readonly Ending GraceOver =
        new(StatusCode.DeadlineExceeded, Outcome.Timeout, "No answer had come when the grace period ended");

    /// <summary>Accepted streams just end, with no exception.</summary>
    public bool EndsStreamsQuietly { get; private init; }

    public string? ErrorCode => Code == StatusCode.OK ? null : Code.ToString();

    public static Ending Of(Interruption reason) => reason switch
    {
        Interruption.GraceOver => GraceOver,
        Interruption.IterationFailed => IterationFailed,
        _ => BotEnded,
    };

    public static Ending Of(Status status) => status.StatusCode switch
    {
        StatusCode.OK => Ok,
        StatusCode.DeadlineExceeded => new(status.StatusCode, Outcome.Timeout, status.Detail, status.DebugException),
        _ => new(status.StatusCode, Outcome.Error, status.Detail, status.DebugException),
    };

    public static Ending Dropped(string endpoint, string cause, bool expected, Exception? error) =>
        new(StatusCode.Unavailable, expected ? Outcome.Expected : Outcome.Error, $"Lost the connection to {endpoint}: {cause}", error);

    /// <summary>A drop that the bot's own network has made.</summary>
    public static Ending Cut(string endpoint) => Dropped(endpoint, "dropped by the bot's network", expected: true, null);

    /// <summary>The same with none of the bot's tokens, which a server may repeat when it refuses one.</summary>
    public Ending Redacted(BotContext bot) =>
        string.IsNullOrEmpty(Detail) ? this : this with { Detail = bot.Redact(Detail), Cause = Redact(Cause, bot) };

    /// <param name="callName">Null for a connection's own exception.</param>
    /// <param name="trailers">What the server sent beside its status.</param>
    public RpcException ToException(string? callName = null, Metadata? trailers = null)
    {
        var detail = string.IsNullOrEmpty(Detail) ? "" : $": {BoundedText.Cut(Detail, 1000)}";
        var message = callName is null ? Detail : $"{callName} failed with {Code}{detail}";
        return new RpcException(new Status(Code, Detail, Cause), trailers ?? Metadata.Empty, message);
    }

    private static Exception? Redact(Exception? error, BotContext bot)
    {
        if (error is null)
        {
            return null;
        }

        var (message, inner) = (bot.Redact(error.Message), Redact(error.InnerException, bot));
        return message == error.Message && inner == error.InnerException ? error : new ConnectionException(message, inner);
    }

    private static Ending Cancelled(string detail) => new(StatusCode.Cancelled, Outcome.Cancelled, detail);
}
