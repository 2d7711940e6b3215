namespace Swarm.Results;

/// <summary>
/// Which of the numbers 0, 1, 2, ... belong to one scenario of a mix on one agent. Numbers are dealt out in turns, so portions
/// interleave, and together they take each number exactly once.
/// </summary>
internal sealed class Portion
{
    private readonly int[] _turns;
    private readonly int _round;
    private readonly Shard _shard;

    public Portion(MixShare? share, Shard shard)
    {
        _shard = shard;
        var weights = share?.Weights ?? [1];
        _round = weights.Sum();

        // A weight of w gets w evenly spaced turns in a round. Every scenario has its first turn before any has its second.
        _turns = [.. weights
            .SelectMany((weight, owner) => Enumerable.Range(0, weight).Select(turn => (Owner: owner, At: (double)turn / weight)))
            .OrderBy(turn => turn.At)
            .Index()
            .Where(turn => turn.Item.Owner == (share?.Index ?? 0))
            .Select(turn => turn.Index)];
    }

    /// <summary>An agent's portion of a plan, or null if it has none because there are fewer instances than agents.</summary>
    public static Portion? Of(LoadPlan plan, Shard shard)
    {
        // Only time ends such a load, so an agent with no instance holds nothing up, and it takes its share if the run is steered up.
        if (plan is LoopingPlan { Iterations: null, Length: not null })
        {
            return new Portion(plan.Share, shard);
        }

        var instances = Math.Max(1, new Portion(plan.Share, Shard.Whole).CountBelow(plan.PlannedInstances));
        return shard.Index < instances ? new Portion(plan.Share, shard with { Count = (int)Math.Min(shard.Count, instances) }) : null;
    }

    /// <summary>The portion's numbers in rising order.</summary>
    public long NumberAt(long index)
    {
        var (rounds, turn) = Math.DivRem((index * _shard.Count) + _shard.Index, _turns.Length);
        return (rounds * _round) + _turns[turn];
    }

    /// <summary>How many of the first <paramref name="total"/> numbers are in the portion.</summary>
    public long CountBelow(long total)
    {
        var (rounds, rest) = Math.DivRem(total, _round);
        var ofScenario = (rounds * _turns.Length) + _turns.Count(turn => turn < rest);
        return (ofScenario + _shard.Count - 1 - _shard.Index) / _shard.Count;
    }
}
