using Swarm.Abstractions;

namespace Swarm.Results;

/// <summary>
/// Rules 1 and 2 for an iteration that the end of the run cut off: whether its time stays in the percentiles, and whether the plan
/// ended it or the backend kept it from finishing. Agents ask once all of them have drained, since the answer depends on the whole run.
/// </summary>
internal static class CutOffRule
{
    public const int StuckFactor = 10;

    private const int OverdueFactor = 2;

    // Ten times a very quick iteration is less than a busy machine may take to run any code at all.
    private static readonly TimeSpan ShortestStuck = TimeSpan.FromMilliseconds(100);

    private static readonly TimeSpan LongestLateCall = TimeSpan.FromSeconds(3);

    /// <summary>
    /// Whether a call that the end of the grace period found pending had been sent too late to be called a timeout. A session that is
    /// still running then is as likely as not to be in a call, however sound the backend is.
    /// </summary>
    public static bool WasSentTooLate(TimeSpan waited, TimeSpan grace) => waited < grace / 2 && waited < LongestLateCall;

    /// <summary>Whether the scenario chose to take this long, in one <c>Think</c> or <c>UntilStopping</c>.</summary>
    public static bool IsMostlyPause(TimeSpan took, TimeSpan longestPause) => longestPause > took / 2;

    /// <summary>How an iteration that has not failed is counted. <see cref="Outcome.CutOff"/> keeps its time in the percentiles.</summary>
    public static Outcome OutcomeOf(CutOffIteration iteration) =>
        iteration.WasWaitingForBackend || iteration.MayBeStuck ? Outcome.CutOff : Outcome.Cancelled;

    /// <param name="iteration">What was cut off.</param>
    /// <param name="longestPassed">Of its scenario. If none passed, <see cref="EvidenceRule"/> has the word.</param>
    public static bool IsStuck(CutOffIteration iteration, TimeSpan longestPassed) =>
        IsOverdue(iteration, longestPassed) && iteration.Took > longestPassed * StuckFactor;

    /// <summary>
    /// Whether it has taken so long that it is stuck too if any other is. Otherwise a short run would count only the oldest of those that
    /// the backend dropped, and a limit on errors could hold on them.
    /// </summary>
    public static bool IsOverdue(CutOffIteration iteration, TimeSpan longestPassed) =>
        iteration.MayBeStuck && iteration.Took >= ShortestStuck && iteration.Took > longestPassed * OverdueFactor;

    /// <summary>Whether a wait for partners has failed. If not, its instance was left over when the run ended.</summary>
    /// <param name="deadline">When the wait's whole timeout was used up.</param>
    /// <param name="lastPartner">When a partner last came to its queue or barrier.</param>
    /// <param name="lastHeld">Until when the backend held an iteration that never got as far as looking for partners.</param>
    public static bool HasPartnerFailed(DateTimeOffset deadline, DateTimeOffset lastPartner, DateTimeOffset lastHeld) =>
        lastPartner >= deadline || lastHeld > deadline;
}

/// <summary>What is known of an iteration when the end of the run cuts it off.</summary>
/// <param name="Took">Its time until then.</param>
/// <param name="LongestPause">Its longest single pause.</param>
/// <param name="WasWaitingForBackend">Whether a call, a connect or a wait for a push was cut off with it.</param>
/// <param name="LacksPartner">Whether its last wait on the blackboard was in vain.</param>
/// <param name="IsOpenEnded">Whether its scenario has declared that its iterations have no end of their own.</param>
internal readonly record struct CutOffIteration(
    TimeSpan Took, TimeSpan LongestPause, bool WasWaitingForBackend, bool LacksPartner, bool IsOpenEnded)
{
    /// <summary>Whether nothing but the backend accounts for its time.</summary>
    public bool MayBeStuck => !IsOpenEnded && !LacksPartner && !CutOffRule.IsMostlyPause(Took, LongestPause);
}
