using Swarm.Abstractions;
using Swarm.Agent.Faults;

namespace Swarm.Agent.Verbs.Hunt;

/// <summary>Turns random delays that made a scenario fail into the few holds that do.</summary>
/// <param name="trials">Makes the tries.</param>
/// <param name="timeOfAStep">How long each of its steps may take. A slow one must not cost the next its turn.</param>
/// <param name="time">The clock.</param>
internal sealed class Refiner(Trials trials, TimeSpan timeOfAStep, TimeProvider time)
{
    private const int TriesOfAHold = 4;
    private const int EventsTried = 6;
    private const int HalfOfTheWeighing = 5;

    // A busy machine makes few tries in a step's time, and its case is to be as good as any.
    private const int TriesOfAStep = 100;
    private const int MaxOvertime = 4;

    private (long Timestamp, int Tries) _stepBegan;

    private bool IsLate =>
        time.GetElapsedTime(_stepBegan.Timestamp) >= timeOfAStep * (trials.Count - _stepBegan.Tries < TriesOfAStep ? MaxOvertime : 1);

    /// <summary>The smallest and steadiest case that can be made of a try that failed, with its steadiness.</summary>
    public Suspect Refine(Suspect found)
    {
        trials.Hurry(found);
        if (found.Delays.Count == 0)
        {
            return Pin(found);
        }

        // A case that fails twice in three tries must go on doing so, or it would shrink until it hardly ever fails.
        if (trials.Repeat(found, tries: 3).Skip(1).Any())
        {
            return Pin(Order(Shrink(found, failures: 2, tries: 3)));
        }

        // Delays seldom hit a narrow race twice, so they are slow to shrink. What met in the try that failed is the better lead.
        return Pin(found with { Delays = [] }) is { Steadiness: > 0 } pinned ? pinned : Pin(Order(Shrink(found, failures: 1, tries: 8)));
    }

    // A case that fails in none of the first half of its tries is not worth the second.
    private static int CountFailures(Func<int, IEnumerable<Suspect>> failuresIn)
    {
        var first = failuresIn(HalfOfTheWeighing).Take(Suspect.Steady).Count();
        return first == 0 ? 0 : first + failuresIn(HalfOfTheWeighing).Take(Suspect.Steady - first).Count();
    }

    private void BeginStep() => _stepBegan = (time.GetTimestamp(), trials.Count);

    /// <summary>Leaves out every delay without which it still fails so many times in so many tries.</summary>
    private Suspect Shrink(Suspect suspect, int failures, int tries)
    {
        BeginStep();
        var smallest = suspect;
        Shrinker.Shrink(suspect.Delays, rest =>
        {
            var failed = IsLate ? null : trials.Repeat(suspect with { Delays = rest }, tries).ElementAtOrDefault(failures - 1);
            smallest = failed ?? smallest;
            return failed is not null;
        });
        return smallest;
    }

    /// <summary>Replaces each delay with a hold, where one has the same effect.</summary>
    private Suspect Order(Suspect suspect)
    {
        BeginStep();
        foreach (var delay in suspect.Delays)
        {
            suspect = suspect.Delays.Contains(delay) ? Replace(suspect, delay) ?? suspect : suspect;
        }

        return suspect;
    }

    /// <summary>
    /// A case may need no delay only because its seed happens to bring two events together, at the speed of this process. Adds the
    /// holds that do so at any speed.
    /// </summary>
    private Suspect Pin(Suspect suspect)
    {
        var best = Weigh(suspect);

        // A starved machine widens a race until most orders lose it. If any order does not, a faster machine will need the holds.
        var isLucky = best is { IsIdeal: true, Holds: [] } && trials.Shake(best, 2 * HalfOfTheWeighing).Count() < 2 * HalfOfTheWeighing;
        BeginStep();
        var overlaps = suspect.Delays.Count == 0 ? suspect.Events.Overlaps().Distinct().Take(EventsTried) : [];
        foreach (var hold in overlaps.TakeWhile(_ => (isLucky || !best.IsIdeal) && !IsLate))
        {
            // Two requests wait for each other, since at another speed either may be the first.
            MessageHold[] added = hold.Until.Message is { Kind: MessageKind.Request } ? [hold, new(hold.Until, hold.Held)] : [hold];
            var pinned = Weigh(suspect with { Holds = [.. suspect.Holds.Union(added)] });
            if (pinned.Steadiness > best.Steadiness || pinned.IsIdeal)
            {
                (best, isLucky) = (pinned, false);
            }
        }

        return best;
    }

    // Shaken tries alone would not do, since their delays may themselves be what makes it fail.
    private Suspect Weigh(Suspect suspect)
    {
        var plain = CountFailures(tries => trials.Repeat(suspect, tries));
        var shaken = plain > 0 && suspect.Delays.Count == 0 ? CountFailures(tries => trials.Shake(suspect, tries)) : plain;
        return suspect with { Steadiness = Math.Min(plain, shaken) };
    }

    private Suspect? Replace(Suspect suspect, MessageDelay delay)
    {
        // Several delays may have done nothing but bring two messages together, which one hold does alone.
        IReadOnlyList<MessageDelay>[] rests = suspect.Delays.Count == 1 ? [[]] : [[], [.. suspect.Delays.Except([delay])]];
        var candidates =
            from rest in rests
            from until in suspect.Events.Overtaking(delay).Take(EventsTried)
            select suspect with { Delays = rest, Holds = [.. suspect.Holds, new MessageHold(delay.Event, until)] };

        List<Suspect> best = [];
        foreach (var candidate in candidates.TakeWhile(_ => best.Count < TriesOfAHold - 1 && !IsLate))
        {
            List<Suspect> failed = [.. trials.Repeat(candidate, TriesOfAHold).Take(TriesOfAHold - 1)];
            best = failed.Count > best.Count ? failed : best;
        }

        return best.Count >= TriesOfAHold / 2 ? best[^1] : null;
    }
}
