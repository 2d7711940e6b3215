using Microsoft.Extensions.Logging;

namespace Swarm.Transport.AspNetCore.Calls;

internal static partial class ServerLog
{
    [LoggerMessage(1, LogLevel.Debug, "Connection {ConnectionId} ended.")]
    public static partial void ConnectionEnded(this ILogger logger, string connectionId, Exception cause);

    [LoggerMessage(2, LogLevel.Error, "The handler of {Method} threw.")]
    public static partial void HandlerThrew(this ILogger logger, string method, Exception error);
}
