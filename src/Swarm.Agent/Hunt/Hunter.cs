using Swarm.Agent.Display;
using Swarm.Agent.Faults;
using Swarm.Agent.Repro;
using Swarm.Agent.Running;
using Swarm.Bots.Stories;
using Swarm.Core.Results;
using static System.FormattableString;

namespace Swarm.Agent.Hunt;

/// <summary>One hunt: it searches for a failure, shrinks it, and counts how often it comes back.</summary>
internal sealed class Hunter(Trials trials, Terminal terminal, TimeProvider time)
{
    private const int FinalTries = 20;

    public required string Scenario { get; init; }

    public required long FirstSeed { get; init; }

    public required TimeSpan TimeLimit { get; init; }

    public required TimeSpan MaxDelay { get; init; }

    /// <summary>Where the folder of the case goes.</summary>
    public required string ParentFolder { get; init; }

    public Verdict Run()
    {
        terminal.WriteWrapped(Invariant(
            $"Hunting {Scenario} for up to {TimeLimit.TotalSeconds:0.###} s, from seed {FirstSeed}, with delays of up to {MaxDelay.TotalMilliseconds:0} ms."));
        var began = time.GetTimestamp();
        Suspect? fluke = null;
        var tries = 0;
        do
        {
            // The first try has no delays: a scenario that fails anyway needs none.
            var seed = (FirstSeed + tries) & long.MaxValue;
            var delays = tries++ == 0 ? null : new RandomDelays(seed, MaxDelay);
            var result = trials.Explore(seed, delays).Result;
            if (result.Failures is [var failure, ..])
            {
                var suspect = new Suspect(seed, delays?.Struck ?? [], failure);
                terminal.WriteWrapped(Invariant(
                    $"Try {tries} failed after {time.GetElapsedTime(began).TotalSeconds:0.0} s, with {Count(suspect.Delays)}: {failure.Cause}"));
                trials.ShortenWaits(result);
                if (trials.UsuallyFails(suspect))
                {
                    return Present(Shrink(suspect));
                }

                terminal.WriteLine("That case seldom fails again. Looking for a steadier one.");
                fluke ??= suspect;
            }
            else if (result.Verdict != Verdict.Passed)
            {
                terminal.WriteWrapped($"The hunt cannot go on: {string.Join(' ', result.Reasons.Concat(result.Warnings))}", Tone.Bad);
                return result.Verdict;
            }
        }
        while (time.GetElapsedTime(began) < TimeLimit);

        if (fluke is not null)
        {
            return Present(fluke);
        }

        terminal.WriteLine(Invariant($"Nothing found in {tries} {(tries == 1 ? "try" : "tries")}."), Tone.Good);
        return Verdict.Passed;
    }

    private static string Count(IReadOnlyList<MessageDelay> delays) =>
        delays.Count switch { 0 => "no delays", 1 => "1 delay", var count => Invariant($"{count} delays") };

    private Suspect Shrink(Suspect suspect)
    {
        var began = time.GetTimestamp();
        bool IsLate() => time.GetElapsedTime(began) >= TimeLimit;
        var fewest = Shrinker.Shrink(suspect.Delays, rest => !IsLate() && trials.UsuallyFails(suspect with { Delays = rest }));
        if (IsLate())
        {
            terminal.WriteLine("Shrinking ran out of time, so some of these delays may be needless.", Tone.Warning);
        }

        return suspect with { Delays = fewest };
    }

    private Verdict Present(Suspect suspect)
    {
        terminal.WriteLine();
        terminal.WriteLine(Invariant($"Smallest case: --seed {suspect.Seed}, with {Count(suspect.Delays)}"), Tone.Heading);
        terminal.Write(suspect.Delays.Select(delay => new Line($"  {FaultSettings.Delays.Flag} {AgentCommand.Quote($"{delay}")}")));

        RunOutcome? kept = null;
        var failed = 0;
        for (var i = 0; i < FinalTries; i++)
        {
            var outcome = trials.Repeat(suspect, kept is null ? ResultFolder.NewPath(ParentFolder, $"hunt-{Scenario}") : null);
            (kept, failed) = (kept ?? outcome, failed + (outcome is null ? 0 : 1));
        }

        var waits = trials.ShortenedWait is { } wait ? Invariant($", with waits cut to {wait.TotalMilliseconds:0} ms") : "";
        terminal.WriteLine(Invariant($"It fails in {failed} of {FinalTries} tries{waits}."), Tone.Bad);
        terminal.WriteLine();

        var failure = kept?.Result.Failures.First(other => other.Id == suspect.Failure.Id) ?? suspect.Failure;
        terminal.WriteLine(failure.Message);
        var lines = kept?.Explanations[failure.Id] ?? failure.Cases.Take(1).SelectMany(one => StoryText.Brief(one.Story));
        terminal.Write(lines.Select(line => new Line(line)));
        return Verdict.Failed;
    }
}
