using Swarm.Abstractions;
using Swarm.Results;

namespace Swarm.Core.Load;

/// <summary>
/// When each iteration is due at a set rate. It is a pure function of the plan and the seed, so every agent agrees on it.
/// </summary>
internal static class ArrivalSchedule
{
    /// <summary>The starts of one portion, in order.</summary>
    public static IEnumerable<(long Number, TimeSpan Due)> Of(LoadPlan plan, TimeSpan warmup, ulong seed, Portion portion)
    {
        var profile = new LoadProfile(plan, warmup);
        var random = new SeededRandom(seed);
        double Gap() => plan.Poisson ? -Math.Log(1 - random.NextDouble()) : 1;

        var (position, measured, taken) = (plan.Poisson ? Gap() : 0, 0L, 0L);
        for (var number = 0L; profile.TimeOf(position) is { } due && !(due >= profile.End); number++, position += Gap())
        {
            if (due >= warmup && measured++ >= plan.Iterations)
            {
                yield break;
            }

            if (number == portion.NumberAt(taken))
            {
                taken++;
                yield return (number, due);
            }
        }
    }
}
