using Swarm.Abstractions;
using Swarm.Agent.Display;
using Swarm.Agent.Faults;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Agent.Storage;
using Swarm.Agent.Verbs.Repro;
using Swarm.Results;
using static System.FormattableString;

namespace Swarm.Agent.Verbs.Hunt;

/// <summary>One hunt: it searches for a failure, shrinks it, and counts how often it comes back.</summary>
internal sealed class Hunter(Trials trials, Invocation invocation, TimeProvider time)
{
    private const int FinalTries = 20;

    // The first try has no delays, so a hunt of one try has looked for nothing.
    private const int FewestTries = 2;

    // A case is steady if it fails again twice in three tries. A narrow race may have none, so only a few finds are weighed.
    private const int SteadyFailures = 2;
    private const int SteadyTries = 3;
    private const int UnsteadyTries = 12;
    private const int MostFinds = 6;

    private readonly Terminal _terminal = invocation.Terminal;

    public required string Scenario { get; init; }

    public required long FirstSeed { get; init; }

    public required TimeSpan TimeLimit { get; init; }

    public required TimeSpan MaxDelay { get; init; }

    public Verdict Run()
    {
        _terminal.WriteWrapped(Invariant($"Hunting {Scenario} for up to {TimeLimit.TotalSeconds:0.###} s, from seed {FirstSeed}, ")
            + Invariant($"with delays of up to {MaxDelay.TotalMilliseconds:0} ms."));
        var began = time.GetTimestamp();
        List<(Suspect Suspect, int Again)> finds = [];
        var tries = 0;
        do
        {
            // The first try has no delays: a scenario that fails anyway needs none.
            var seed = (FirstSeed + tries) & long.MaxValue;
            var delays = tries++ == 0 ? null : new RandomDelays(seed, MaxDelay);
            var result = trials.Explore(seed, delays);
            if (result is { Failures: [var failure, ..], Verdict: not Verdict.Invalid })
            {
                var suspect = new Suspect(seed, delays?.Struck ?? [], result, failure);
                _terminal.WriteLine(
                    Invariant($"Try {tries} failed after {time.GetElapsedTime(began).TotalSeconds:0.0} s: {failure.Cause}"));
                trials.ShortenWaits(result);
                finds.Add((suspect, trials.Repeat(suspect, SteadyTries).Take(SteadyFailures).Count()));
            }
            else if (!LoneIteration.HasPassed(result))
            {
                _terminal.WriteWrapped($"The hunt cannot go on: {string.Join(' ', result.Reasons.Concat(result.Warnings))}", Tone.Bad);
                if (finds.Count > 0)
                {
                    break;
                }

                return LoneIteration.VerdictWithoutPass(result);
            }
        }
        while ((tries < FewestTries || time.GetElapsedTime(began) < TimeLimit)
            && finds.Count < MostFinds && finds is not [.., (_, SteadyFailures)]);

        if (finds.Count == 0)
        {
            _terminal.WriteLine($"Nothing found in {Count(tries, "try", "tries")}.", Tone.Good);
            return Verdict.Passed;
        }

        var (best, again) = finds.MaxBy(find => (find.Again, -find.Suspect.Delays.Count));
        Present(again == SteadyFailures ? Shrink(best, SteadyFailures, SteadyTries) : Shrink(best, failures: 1, UnsteadyTries));
        return Verdict.Failed;
    }

    private static string Count(int count, string one, string many) => Invariant($"{count} {(count == 1 ? one : many)}");

    // A steady case must stay steady, or it would shrink until it hardly ever fails.
    private Suspect Shrink(Suspect suspect, int failures, int tries)
    {
        var began = time.GetTimestamp();
        bool IsLate() => time.GetElapsedTime(began) >= TimeLimit / 2;
        var smallest = suspect;
        var fewest = Shrinker.Shrink(suspect.Delays, rest =>
        {
            var failed = IsLate() ? null : trials.Repeat(suspect with { Delays = rest }, tries).ElementAtOrDefault(failures - 1);
            smallest = failed ?? smallest;
            return failed is not null;
        });
        if (fewest.Count > 0 && IsLate())
        {
            _terminal.WriteLine("Shrinking ran out of time, so some of these delays may be needless.", Tone.Warning);
        }

        return smallest;
    }

    private void Present(Suspect suspect)
    {
        _terminal.WriteLine();
        _terminal.WriteLine(
            Invariant($"Smallest case: --seed {suspect.Seed}, with {Count(suspect.Delays.Count, "delay", "delays")}"), Tone.Heading);
        _terminal.Write(suspect.Delays.Select(delay => new Line($"  {FaultSettings.Delays.Flag} {AgentCommand.Quote($"{delay}")}")));

        var failed = trials.Repeat(suspect, FinalTries).ToList();
        var waits = trials.ShortenedWait is { } wait ? Invariant($", with waits cut to {wait.TotalMilliseconds:0} ms") : "";
        _terminal.WriteLine(Invariant($"It fails in {failed.Count} of {FinalTries} tries{waits}."), Tone.Bad);
        _terminal.WriteLine();

        var shown = failed.LastOrDefault() ?? suspect;
        _terminal.Write(shown.Failure.Cases.Take(1).SelectMany(one => StoryText.Brief(one.Story)).Select(line => new Line(line)));
        _terminal.WriteLine($"Repro: {AgentCommand.Of(invocation.App, "repro", ResultFolder.Show(trials.Keep(shown)), shown.Failure.Id)}");
    }
}
