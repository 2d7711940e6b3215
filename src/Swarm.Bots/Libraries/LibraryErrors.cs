using System.Net.Sockets;
using System.Net.WebSockets;
using Swarm.Abstractions;
using Swarm.Bots.Instrumentation;

namespace Swarm.Bots.Libraries;

/// <summary>Reads what a library has thrown as an ending, whose code is a status if it has one and else the exception's type.</summary>
internal static class LibraryErrors
{
    /// <param name="thrown">What the library's task ended with.</param>
    /// <param name="inner">A request that failed beneath the call, which knows the status that the library may have left out.</param>
    /// <param name="bot">It may expect the error by its type, by its status, or as any lost connection or timeout.</param>
    public static Ending Read(Exception thrown, Sample? inner, BotContext bot)
    {
        var kind = inner?.Outcome == Outcome.Timeout || thrown is OperationCanceledException || ErrorCodes.IsTimeout(thrown)
            ? EndingKind.TimedOut
            : ErrorCodes.Of(thrown) is null && IsOfNetwork(thrown) ? EndingKind.Unreachable : EndingKind.Failed;
        var type = thrown.GetType().Name;
        var code = bot.Expects(type) ? type
            : ErrorCodes.Of(thrown) ?? inner?.ErrorCode ?? (kind == EndingKind.Failed ? type : null);
        return new Ending(kind, thrown.Message, thrown) { Code = code };
    }

    private static bool IsOfNetwork(Exception? error) =>
        error is IOException or SocketException or WebSocketException or HttpRequestException { StatusCode: null }
        || (error is not null && IsOfNetwork(error.InnerException));
}
