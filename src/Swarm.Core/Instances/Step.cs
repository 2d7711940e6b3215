using System.Diagnostics;
using Swarm.Abstractions;
using Swarm.Bots.Instrumentation;
using Swarm.Core.Blackboard;
using Swarm.Core.Failures;
using Swarm.Results;

namespace Swarm.Core.Instances;

/// <summary>One call of <c>SetUp</c>, <c>Run</c>, <c>TearDown</c> or a run hook, while it is under way.</summary>
/// <param name="kind">Which of them.</param>
/// <param name="start">The timestamp that it is timed from: at a set rate, when it was due.</param>
internal sealed class Step(FailureStep kind, long start)
{
    private static readonly TimeSpan Unwinding = TimeSpan.FromMilliseconds(250);

    public FailureStep Kind { get; } = kind;

    public long Start { get; set; } = start;

    /// <summary>When its code returned, or when it was interrupted if that came first.</summary>
    public long? End { get; set; }

    public Activity? Activity { get; set; }

    /// <summary>A failure that its code did not throw, such as a broken stream.</summary>
    public (Exception Cause, BotContext? Bot)? Fault { get; set; }

    /// <summary>Whether it ran out of time.</summary>
    public bool IsCancelled { get; set; }

    /// <summary>Whether a call or a wait for a push was cut off with it.</summary>
    public bool WasCutOff { get; set; }

    /// <summary>Runs from the interruption until the step is given up.</summary>
    public ITimer? Patience { get; set; }

    /// <summary>How the step is counted, and why it failed if it did. One that the end of the run cut off is cancelled.</summary>
    public (Outcome Outcome, Exception? Failure) Judge(Exception? thrown, CallErrors? callErrors, InstanceContext context)
    {
        var mayBeCancelled = Kind is FailureStep.Run or FailureStep.SetUp;
        if (IsCancelled && (thrown is null || FollowsFromCancelling(thrown)))
        {
            WasCutOff |= thrown is not null && ErrorCodes.IsTimeout(thrown);
            return mayBeCancelled ? (Outcome.Cancelled, null) : (Outcome.Timeout, new TimeoutException($"{Kind} did not end in time."));
        }

        // A dropped connection both faults the step and fails its call. The call's error knows the scenario's line.
        var isCallError = thrown is not null && callErrors?.Contains(thrown) == true;
        if (thrown is not null && Fault is null && mayBeCancelled && !isCallError
            && (thrown is RunEndingException || FollowsFromStopping(thrown, context)))
        {
            return (Outcome.Cancelled, null);
        }

        var failure = isCallError ? thrown : Fault?.Cause ?? thrown;
        return failure is null ? (Outcome.Ok, null) : (ErrorCodes.IsTimeout(failure) ? Outcome.Timeout : Outcome.Error, failure);
    }

    public bool EndedRightAfter(long timestamp, TimeProvider time) =>
        time.GetElapsedTime(Math.Max(timestamp, Start), End ?? timestamp) <= Unwinding;

    // Anything else is a failure that was there already, such as an assert in another branch of Task.WhenAll.
    private static bool FollowsFromCancelling(Exception thrown) =>
        thrown is not WaitTimeoutException && ErrorCodes.OutcomeOf(null, thrown) is Outcome.Cancelled or Outcome.CutOff or Outcome.Timeout;

    // A token that is linked to Stopping fires with it. The scenario's own deadline fires at another time, and is a failure.
    private bool FollowsFromStopping(Exception thrown, InstanceContext context) => context.StoppingSince is { } since
        && ErrorCodes.OutcomeOf(null, thrown) is var outcome and (Outcome.Cancelled or Outcome.CutOff)
        && (outcome == Outcome.CutOff
            || (thrown as OperationCanceledException)?.CancellationToken == context.Stopping
            || EndedRightAfter(since, context.Time));
}
