using Swarm.Bots.Errors;

namespace Swarm;

/// <summary>A wait ran out of time. The message says what was awaited, by which bot, for how long, and what came instead.</summary>
public sealed class WaitTimeoutException : TimeoutException
{
    private Action? _countAsError;

    internal WaitTimeoutException(string summary, string detail)
        : base($"{summary}. {detail}") => (Summary, Detail) = (summary, detail);

    /// <summary>The part of the message that is the same each time, which failures are grouped by.</summary>
    internal string Summary { get; }

    /// <summary>The rest of the message: what came instead.</summary>
    internal string Detail { get; }

    /// <summary>Null unless the wait was for a push and some have come.</summary>
    internal MissedPushes? Pushes { get; init; }

    /// <summary>Whether the scenario declared that it expects silence.</summary>
    internal bool WasExpected { get; set; }

    internal void WhenInsistedOn(Action countAsError) => _countAsError = countAsError;

    /// <summary>Says that the wait had to succeed after all, which makes its timeout an error if it was none yet.</summary>
    internal WaitTimeoutException Insist()
    {
        Interlocked.Exchange(ref _countAsError, null)?.Invoke();
        return this;
    }
}
