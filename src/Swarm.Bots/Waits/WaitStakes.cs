using Swarm.Abstractions;

namespace Swarm.Bots.Waits;

/// <summary>
/// Decides whether one wait's timeout is an error. It is if the wait had to succeed, unless silence was expected when the wait began or
/// when it ended. A wait that began as a question comes to have to succeed when somebody insists on its answer, even after its timeout.
/// </summary>
internal sealed class WaitStakes(ExpectedSilence silence, bool mustSucceed)
{
    private readonly bool _wasExpectedAtStart = silence.IsDeclared;

    public bool MustSucceed { get; set; } = mustSucceed;

    /// <summary>Whether a timeout would be an error now.</summary>
    public bool AreHigh => MustSucceed && !IsExpected;

    private bool IsExpected => _wasExpectedAtStart || silence.IsDeclared;

    /// <summary>How to record the timeout now. If that is as no error, insisting on it later adds the error.</summary>
    public Outcome Judge(WaitTimeoutException timeout, BotObserver observer, BotContext? bot, Operation operation, TimeProvider time)
    {
        timeout.WasExpected = IsExpected;
        if (!MustSucceed && !timeout.WasExpected)
        {
            timeout.WhenInsistedOn(() =>
            {
                timeout.WasExpected = IsExpected;
                if (!timeout.WasExpected)
                {
                    var now = time.GetTimestamp();
                    observer.OnFinished(bot, new Sample(operation, now, now, Outcome.Broke) { Error = timeout });
                }
            });
        }

        return MustSucceed && !timeout.WasExpected ? Outcome.Timeout : Outcome.Expected;
    }
}
