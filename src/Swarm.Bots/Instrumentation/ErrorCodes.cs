using System.Globalization;
using System.Net;
using Grpc.Core;
using Swarm.Abstractions;

namespace Swarm.Bots.Instrumentation;

/// <summary>The codes that errors are expected and grouped by, as <see cref="Sample.ErrorCode"/> spells them.</summary>
internal static class ErrorCodes
{
    public static string Of(StatusCode status) => status.ToString();

    public static string Of(HttpStatusCode status) => ((int)status).ToString(CultureInfo.InvariantCulture);

    public static string? Of(Exception error) => error switch
    {
        RpcException call => Of(call.StatusCode),
        HttpRequestException { StatusCode: { } status } => Of(status),
        _ => null,
    };

    public static bool IsExpected(BotContext? bot, Exception error) =>
        error is WaitTimeoutException { WasExpected: true }
        || ((Of(error) ?? Ending.Behind(error)?.Code) is { } code && bot?.Expects(code) == true);

    /// <summary>How a scope or an iteration that threw <paramref name="error"/> is counted.</summary>
    public static Outcome OutcomeOf(BotContext? bot, Exception error) => error switch
    {
        _ when Ending.Behind(error) is { } ending => ending.OutcomeFor(bot),
        _ when IsExpected(bot, error) => Outcome.Expected,
        _ when IsTimeout(error) => Outcome.Timeout,
        OperationCanceledException or RpcException { StatusCode: StatusCode.Cancelled } => Outcome.Cancelled,
        _ => Outcome.Error,
    };

    /// <summary>An error of one of Swarm's own calls is a timeout only if that call was, whatever the server named it.</summary>
    public static bool IsTimeout(Exception error) => Ending.Behind(error) is { } ending
        ? ending.Outcome == Outcome.Timeout
        : error is TimeoutException or RpcException { StatusCode: StatusCode.DeadlineExceeded } || error.InnerException is TimeoutException;
}
