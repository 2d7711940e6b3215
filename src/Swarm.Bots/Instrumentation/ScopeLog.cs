using Microsoft.Extensions.Logging;
using Swarm.Abstractions;

namespace Swarm.Bots.Instrumentation;

/// <summary>The debug lines that a scope writes.</summary>
internal static partial class ScopeLog
{
    [LoggerMessage(Level = LogLevel.Debug, Message = "{Bot} began {Operation}")]
    public static partial void Began(ILogger log, string? bot, string operation);

    [LoggerMessage(Level = LogLevel.Debug, Message = "{Bot} ended {Operation}: {Outcome} in {Milliseconds:0.###} ms {Error}")]
    public static partial void Ended(ILogger log, string? bot, string operation, Outcome outcome, double milliseconds, string error);
}
