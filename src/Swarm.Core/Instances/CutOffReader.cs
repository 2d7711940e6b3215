using System.Runtime.ExceptionServices;
using Swarm.Abstractions;
using Swarm.Core.Blackboard;
using Swarm.Results;

namespace Swarm.Core.Instances;

/// <summary>Gathers what <see cref="CutOffRule"/> needs to know of an iteration that has just ended, or is still running.</summary>
internal readonly struct CutOffReader(ScenarioRun scenario, InstanceContext context, Step step)
{
    private long End => step.End ?? scenario.Agent.Clock.Now;

    private TimeSpan Took => context.Time.GetElapsedTime(step.Start, End);

    private TimeSpan LongestPause => context.Time.GetElapsedTime(0, context.Pauses.LongestAt(End));

    public bool IsMostlyPause => CutOffRule.IsMostlyPause(Took, LongestPause);

    public CutOffIteration Facts =>
        new(Took, LongestPause, step.WasCutOff, LacksPartner: context.UsedBlackboard?.HasPartners == false, scenario.IsOpenEnded);

    /// <summary>How long it went on after the warm-up, if it is a session: one that lasted by choice from then until the stop.</summary>
    public long SessionNs(Outcome outcome)
    {
        var clock = scenario.Agent.Clock;
        var isByChoice = outcome == Outcome.Ok
            ? scenario.IsOpenEnded || context.HeedsStopping
            : scenario.IsOpenEnded && outcome == Outcome.Cancelled;
        return isByChoice && clock.IsWarmup(step.Start) && context.StoppingSince > clock.WarmupEnd
            ? clock.ToNanoseconds(End - clock.WarmupEnd)
            : 0;
    }

    /// <summary>Notes what the iteration says about the others: how long one takes, and whether it left a partner waiting.</summary>
    public void Note(Outcome outcome)
    {
        var hasPartners = context.UsedBlackboard?.HasPartners;
        if (hasPartners is not null && !scenario.CutOff.HasPartners)
        {
            scenario.CutOff.HasPartners = true;
        }

        if (outcome == Outcome.Ok)
        {
            scenario.CutOff.Longest.Note(step.Start, End);
        }
        else if (hasPartners is null && !scenario.IsOpenEnded && !IsMostlyPause)
        {
            scenario.CutOff.NoteHeld();
        }
    }

    /// <summary>What the iteration has failed with, should that be the answer. It points at the line where it was cut off.</summary>
    public Exception FailureAt(Exception? thrown)
    {
        var failure = (thrown as RunEndingException)?.Miss?.Failure ?? new TimeoutException(
            FormattableString.Invariant($"It was stuck. The end of the run cut it off after {Took.TotalSeconds:0.0} s, far longer ")
            + "than any that passed. If its iterations have no end, mark the scenario [OpenEnded].");
        return thrown?.StackTrace is { } trace && failure.StackTrace is null
            ? ExceptionDispatchInfo.SetRemoteStackTrace(failure, trace)
            : failure;
    }
}
