using Swarm.Abstractions;
using Swarm.Agent.Display;
using Swarm.Agent.Faults;
using Swarm.Agent.Planning;
using Swarm.Agent.Reports;
using Swarm.Agent.Running;
using Swarm.Agent.Verbs.Repro;
using Swarm.Results;
using static System.FormattableString;

namespace Swarm.Agent.Verbs.Hunt;

/// <summary>One hunt: it searches for a failure, and for the order of events that brings it back.</summary>
internal sealed class Hunter(Trials trials, Invocation invocation, TimeProvider time)
{
    // One stall of the machine makes a try invalid, and says nothing of the next.
    private const int MaxInvalidInARow = 3;

    // A narrow race may have no ideal case, so only a few finds are weighed.
    private const int MaxFinds = 6;

    private readonly Terminal _terminal = invocation.Terminal;
    private readonly long _began = time.GetTimestamp();

    public required string Scenario { get; init; }

    public required long FirstSeed { get; init; }

    public required TimeSpan TimeLimit { get; init; }

    public required TimeSpan MaxDelay { get; init; }

    private TimeSpan Elapsed => time.GetElapsedTime(_began);

    public Verdict Run()
    {
        _terminal.WriteWrapped(Invariant($"Hunting {Scenario} for up to {TimeLimit.TotalSeconds:0.###} s, from seed {FirstSeed}, ")
            + Invariant($"with delays of up to {MaxDelay.TotalMilliseconds:0} ms."));
        var refiner = new Refiner(trials, SearchTime.ToShrink(TimeLimit), time);
        List<Find> finds = [];
        var (tries, invalidInARow, searched) = (0, 0, TimeSpan.Zero);
        do
        {
            // The first try has no delays: a scenario that fails anyway needs none.
            var seed = (FirstSeed + tries) & long.MaxValue;
            var delays = tries++ == 0 ? null : new RandomDelays(seed, MaxDelay);
            var before = Elapsed;
            var (result, events) = trials.Search(seed, delays);

            // Without delays it looks for nothing, and it pays for compiling code at both ends, so the first try takes none of the limit.
            searched += delays is null ? TimeSpan.Zero : Elapsed - before;
            invalidInARow = result.Verdict == Verdict.Invalid ? invalidInARow + 1 : 0;
            if (result is { Failures: [var failure, ..], Verdict: not Verdict.Invalid })
            {
                _terminal.WriteLine(Invariant($"Try {tries} failed after {Elapsed.TotalSeconds:0.0} s: {failure.Cause}"));
                var found = new Suspect(seed, delays?.Struck ?? [], result, failure, events);
                finds.Add(new Find(found, refiner.Refine(found)));
            }
            else if (!LoneIteration.HasPassed(result) && invalidInARow is 0 or MaxInvalidInARow)
            {
                _terminal.WriteWrapped($"The hunt cannot go on: {string.Join(' ', result.Reasons.Concat(result.Warnings))}", Tone.Bad);
                if (finds.Count > 0)
                {
                    break;
                }

                return LoneIteration.VerdictWithoutPass(result);
            }
            else if (invalidInARow > 0)
            {
                _terminal.WriteWrapped(Invariant($"Try {tries} is set aside: {string.Join(' ', result.Reasons)}"), Tone.Warning);
            }
        }
        while ((searched < TimeLimit || invalidInARow > 0) && !AreEnough(finds));

        if (finds.Count == 0)
        {
            _terminal.WriteLine(Invariant($"Nothing found in {tries} tries."), Tone.Good);
            return Verdict.Passed;
        }

        Present(finds.MaxBy(find => find.Merit)!);
        return Verdict.Failed;
    }

    // A find that never came back is no reason to stop, however long it took to learn that.
    private bool AreEnough(List<Find> finds) =>
        finds.Count == MaxFinds || finds.Exists(find => find.Refined.IsIdeal || (find.Refined.Steadiness > 0 && Elapsed >= 2 * TimeLimit));

    // It states no rate: these tries ran in a process that is warm, and the command starts a cold one.
    private void Present(Find find)
    {
        var confirmed = trials.Confirm(find.Refined, Rerunner.MaxTries);
        var shown = confirmed ?? find.Original;
        var faults = Figures.Count(shown.Holds.Count, "hold")
            + (shown.Delays.Count == 0 ? "" : $" and {Figures.Count(shown.Delays.Count, "delay")}");
        _terminal.WriteLine();
        _terminal.WriteLine(Invariant($"Smallest case: --seed {shown.Seed}, with {faults}"), Tone.Heading);
        _terminal.Write(shown.Holds.Select(hold => new Line($"  {FaultSettings.Holds.Flag} {Shell.Here.Quote($"{hold}")}")));
        _terminal.Write(shown.Delays.Select(delay => new Line($"  {FaultSettings.Delays.Flag} {Shell.Here.Quote($"{delay}")}")));
        if (confirmed is not { IsIdeal: true })
        {
            _terminal.WriteWrapped(
                confirmed is null ? "It failed once and did not come back, so this is that try as it was."
                    : shown.Delays.Count > 0
                        ? "No order of messages had the effect of those delays, so they may act differently at another speed."
                    : "No order of messages made it fail steadily at every speed, so its command may not bring it back.",
                Tone.Warning);
        }

        var (folder, failure) = trials.Keep(shown);
        _terminal.WriteLine();
        _terminal.Write(failure.Cases.Take(1).SelectMany(one => StoryText.Brief(one.Story)).Select(line => new Line(line)));
        _terminal.WriteLine(ReportFeature.Footnote(folder));
        _terminal.WriteLine($"Repro: {failure.Repro}");
    }

    /// <param name="Original">The try that failed.</param>
    /// <param name="Refined">What was made of it.</param>
    private sealed record Find(Suspect Original, Suspect Refined)
    {
        // An order that fails half as often as it should still beats delays, which may not fail at all in another process.
        public (int, int) Merit => (Refined.Steadiness * (Refined.Delays.Count == 0 ? 2 : 1), -Refined.Delays.Count);
    }
}
