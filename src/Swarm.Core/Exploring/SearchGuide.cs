using Swarm.Results;

namespace Swarm.Core.Exploring;

/// <summary>
/// What all sequences of a search have seen: pairs of move and outcome, states that a <c>Sometimes</c> names, and two pairs in a row or
/// at once. New sequences set out from the way to a rare sight, since the unseen lies nearest there.
/// </summary>
internal sealed class SearchGuide
{
    private const int MostSights = 5000;
    private const int Draws = 8;
    private const int SequencesWithoutMoves = 50;

    private readonly Lock _gate = new();
    private readonly OrderedDictionary<string, Sight> _singles = [];
    private readonly OrderedDictionary<string, Sight> _doubles = [];
    private readonly Dictionary<string, Dictionary<string, long>> _outcomes = [];
    private int _sequences;

    /// <summary>Counts a sequence that has ended, and says whether so many have made no move that the search should stop.</summary>
    public bool IsInVain()
    {
        lock (_gate)
        {
            return ++_sequences >= SequencesWithoutMoves && _outcomes.Count == 0;
        }
    }

    /// <summary>The moves that a new sequence begins with. Half begin with none.</summary>
    public IReadOnlyList<MoveStep> Opening(Random random)
    {
        lock (_gate)
        {
            var sights = random.Next(3) == 0 ? _doubles : _singles;
            if (sights.Count == 0 || random.Next(2) == 0)
            {
                return [];
            }

            var way = Enumerable.Range(0, Draws).Select(_ => sights.GetAt(random.Next(sights.Count)).Value).MinBy(sight => sight.Count).Way;
            return random.Next(2) == 0 ? way : AsRace(way);
        }
    }

    /// <summary>What a move's weight is multiplied by: up to 10 while one of its outcomes has hardly been seen, and 1 in the end.</summary>
    public double Appeal(string move)
    {
        lock (_gate)
        {
            return 1 + (9 / Math.Sqrt(_outcomes.TryGetValue(move, out var counts) ? counts.Values.Min() : 1));
        }
    }

    /// <summary>Learns the ways of a sequence that has passed. One that failed would only lead to the same failure again.</summary>
    /// <param name="steps">Its moves.</param>
    /// <param name="reached">Each <c>Sometimes</c> that it reached, and after how many moves.</param>
    public void Learn(IReadOnlyList<MoveStep> steps, IEnumerable<(string Name, int Moves)> reached)
    {
        lock (_gate)
        {
            var before = "";
            foreach (var (index, step) in steps.Index())
            {
                var pair = $"{step.Move}={step.Outcome}";
                See(_singles, pair, steps, index + 1);
                See(_doubles, $"{before}{(step.OverlapMs is null ? '>' : '|')}{pair}", steps, index + 1);
                before = pair;
            }

            foreach (var (name, moves) in reached)
            {
                See(_singles, name, steps, moves);
            }
        }
    }

    public void NotePlayed(string move, string outcome)
    {
        lock (_gate)
        {
            if (_outcomes.TryGetValue(move, out var counts) || _outcomes.Count < Coverage.MostNames)
            {
                _outcomes[move] = counts ??= [];
                counts[outcome] = counts.GetValueOrDefault(outcome) + 1;
            }
        }
    }

    // If a move ended otherwise than it had before, the earlier one may be why: it took the seat, or spent the coin. The backend then
    // has a check that a race could slip through, so the two are played at once.
    private static MoveStep[] AsRace(MoveStep[] way) =>
        way is [.. var before, var last]
        && Array.FindLastIndex(before, step => step.Move == last.Move && step.Outcome != last.Outcome) is >= 0 and var rival
            ? [.. before[..rival], .. before[(rival + 1)..], before[rival] with { OverlapMs = null }, last with { OverlapMs = 0 }]
            : way;

    private static void See(OrderedDictionary<string, Sight> sights, string name, IReadOnlyList<MoveStep> steps, int length)
    {
        if (sights.TryGetValue(name, out var seen) || sights.Count < MostSights)
        {
            sights[name] = new Sight(seen.Count + 1, seen.Way is { } way && way.Length <= length ? way : [.. steps.Take(length)]);
        }
    }

    /// <summary>How often something was seen, and the shortest way to it.</summary>
    private readonly record struct Sight(long Count, MoveStep[] Way);
}
