using Swarm.Abstractions;
using Swarm.Agent.Faults;

namespace Swarm.Agent.Verbs.Hunt;

/// <summary>Turns random delays that made a scenario fail into the few holds that do.</summary>
/// <param name="trials">Makes the tries.</param>
/// <param name="isLate">Whether the time for it is over.</param>
internal sealed class Refiner(Trials trials, Func<bool> isLate)
{
    private const int TriesOfAHold = 4;
    private const int EventsTried = 6;
    private const int OtherSeeds = 8;

    /// <summary>Leaves out every delay without which it still fails so many times in so many tries.</summary>
    public Suspect Shrink(Suspect suspect, int failures, int tries)
    {
        var smallest = suspect;
        Shrinker.Shrink(suspect.Delays, rest =>
        {
            var failed = isLate() ? null : trials.Repeat(suspect with { Delays = rest }, tries).ElementAtOrDefault(failures - 1);
            smallest = failed ?? smallest;
            return failed is not null;
        });
        return smallest;
    }

    /// <summary>Replaces each delay with a hold, where one has the same effect.</summary>
    public Suspect Order(Suspect suspect)
    {
        foreach (var delay in suspect.Delays)
        {
            suspect = suspect.Delays.Contains(delay) ? Replace(suspect, delay) ?? suspect : suspect;
        }

        return suspect;
    }

    /// <summary>
    /// For a case that needs no delay, because its seed happens to bring two events together on this machine: looks for the holds that do
    /// so on any. Those make other seeds fail too.
    /// </summary>
    public Suspect Pin(Suspect suspect)
    {
        if (suspect is not { Delays: [], Holds: [] } || FailsWithOtherSeeds(suspect))
        {
            return suspect;
        }

        // Two requests wait for each other, since at another speed either may be the first.
        return suspect.Events.Overlaps().Distinct().Take(EventsTried)
            .Select(hold => suspect with
            {
                Holds = hold.Until.Message is { Kind: MessageKind.Request } ? [hold, new MessageHold(hold.Until, hold.Held)] : [hold],
            })
            .FirstOrDefault(FailsWithOtherSeeds) ?? suspect;
    }

    private bool FailsWithOtherSeeds(Suspect suspect) => !Enumerable.Range(1, OtherSeeds)
        .Where(next => isLate() || !trials.Repeat(suspect with { Seed = (suspect.Seed + next) & long.MaxValue }, tries: 1).Any())
        .Skip(OtherSeeds / 3)
        .Any();

    private Suspect? Replace(Suspect suspect, MessageDelay delay)
    {
        // Several delays may have done nothing but bring two messages together, which one hold does alone.
        IReadOnlyList<MessageDelay>[] rests = suspect.Delays.Count == 1 ? [[]] : [[], [.. suspect.Delays.Except([delay])]];
        var candidates =
            from rest in rests
            from until in suspect.Events.Overtaking(delay).Take(EventsTried)
            select suspect with { Delays = rest, Holds = [.. suspect.Holds, new MessageHold(delay.Event, until)] };

        List<Suspect> best = [];
        foreach (var candidate in candidates.TakeWhile(_ => best.Count < TriesOfAHold - 1 && !isLate()))
        {
            List<Suspect> failed = [.. trials.Repeat(candidate, TriesOfAHold).Take(TriesOfAHold - 1)];
            best = failed.Count > best.Count ? failed : best;
        }

        return best.Count >= TriesOfAHold / 2 ? best[^1] : null;
    }
}
