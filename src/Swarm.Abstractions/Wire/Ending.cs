using System.Runtime.CompilerServices;

namespace Swarm.Abstractions;

/// <summary>Why an operation, or a connection with all its operations, has ended. A protocol may derive to add its status.</summary>
/// <param name="Kind">How it is counted, unless the scenario expects its <see cref="Code"/>.</param>
/// <param name="Detail">A sentence for people.</param>
/// <param name="Cause">What was thrown underneath. The engine looks in it for a lack of ports or descriptors.</param>
public record Ending(EndingKind Kind, string Detail, Exception? Cause = null)
{
    internal const string CancelledCode = "Cancelled";

    internal static readonly Ending TokenExpired = new(EndingKind.GivenUp, "No answer had come when the scenario's own token fired");
    internal static readonly Ending Stopped = new(EndingKind.CutOff, "The run is stopping");

    private static readonly Ending GraceOver = new(EndingKind.TimedOut, "No answer had come when the grace period ended");
    private static readonly Ending IterationFailed = new(EndingKind.CutOff, "The iteration has failed for another cause");
    private static readonly Ending BotEnded = new(EndingKind.Closed, "The bot has ended");
    private static readonly ConditionalWeakTable<Exception, Ending> ByError = [];

    /// <summary>A success.</summary>
    public static Ending Ok { get; } = new(EndingKind.Ok, "");

    /// <summary>What errors are grouped by, and what <c>ExpectErrors</c> names. Unless it is set, it follows from the kind.</summary>
    public string? Code
    {
        get => field ?? Kind switch
        {
            EndingKind.Ok => null,
            EndingKind.Failed => "Internal",
            EndingKind.Unreachable or EndingKind.ConnectTimedOut or EndingKind.Dropped => "Unavailable",
            EndingKind.TimedOut or EndingKind.GivenUp => "DeadlineExceeded",
            _ => CancelledCode,
        };
        init;
    }

    /// <summary>False if it ended before it could leave the bot. Its time is then not the backend's, and is in no percentile.</summary>
    public bool WasSent { get; init; } = true;

    /// <summary>How it is counted if the scenario does not expect it.</summary>
    internal Outcome Outcome => Kind switch
    {
        EndingKind.Ok => Outcome.Ok,
        EndingKind.Dropped => Outcome.Expected,
        EndingKind.Failed or EndingKind.Unreachable => Outcome.Error,
        EndingKind.CutOff or EndingKind.Closed => WasSent ? Outcome.CutOff : Outcome.Cancelled,
        _ => WasSent ? Outcome.Timeout : Outcome.Error,
    };

    /// <summary>How pending operations end when their bot is interrupted.</summary>
    public static Ending Of(Interruption reason) => reason switch
    {
        Interruption.GraceOver => GraceOver,
        Interruption.IterationFailed => IterationFailed,
        _ => BotEnded,
    };

    /// <summary>
    /// The ending that an operation threw <paramref name="error"/> for, so that the scopes and the iteration which it goes on to fail
    /// are counted in the same way. It looks through the cancellations and timeouts that <see cref="HttpClient"/> wraps errors in.
    /// </summary>
    internal static Ending? Behind(Exception error) => ByError.TryGetValue(error, out var ending) ? ending
        : error is (OperationCanceledException or TimeoutException) and { InnerException: { } inner } ? Behind(inner)
        : null;

    internal void Explain(Exception error) => ByError.AddOrUpdate(error, this);

    /// <summary>How it is counted, given what <paramref name="bot"/> expects at this moment.</summary>
    internal Outcome OutcomeFor(BotContext? bot)
    {
        var outcome = Outcome;
        var isExpected = outcome is Outcome.Error or Outcome.Timeout
            && bot is not null && (bot.Expects(Code!) || (Kind == EndingKind.GivenUp && bot.Expects(CancelledCode)));
        return isExpected ? Outcome.Expected : outcome;
    }
}
