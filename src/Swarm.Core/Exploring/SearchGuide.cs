using Swarm.Results;

namespace Swarm.Core.Exploring;

/// <summary>
/// What all sequences of a search have seen: pairs of move and outcome, two such pairs in a row or at once, and states that a
/// <c>Sometimes</c> names. The shortest way to each is kept, and new sequences set out from the rarest, where the unseen lies nearest.
/// </summary>
internal sealed class SearchGuide
{
    private const int MostSights = 5000;
    private const int Draws = 8;
    private const int SequencesWithoutMoves = 50;

    private readonly Lock _gate = new();
    private readonly OrderedDictionary<string, (long Count, MoveStep[] Way)> _sights = [];
    private readonly Dictionary<string, long> _plays = [];
    private int _sequences;

    /// <summary>Counts a sequence that has ended, and says whether so many have made no move that the search should stop.</summary>
    public bool IsInVain()
    {
        lock (_gate)
        {
            return ++_sequences >= SequencesWithoutMoves && _plays.Count == 0;
        }
    }

    /// <summary>The moves that a new sequence begins with. Half begin with none.</summary>
    public IReadOnlyList<MoveStep> Opening(Random random)
    {
        lock (_gate)
        {
            return _sights.Count == 0 || random.Next(2) == 0 ? []
                : Enumerable.Range(0, Draws).Select(_ => _sights.GetAt(random.Next(_sights.Count)).Value).MinBy(sight => sight.Count).Way;
        }
    }

    /// <summary>What a move's weight is multiplied by: up to 10 for one that has hardly been played, and 1 in the end.</summary>
    public double Appeal(string move)
    {
        lock (_gate)
        {
            return 1 + (9 / Math.Sqrt(1 + _plays.GetValueOrDefault(move)));
        }
    }

    /// <summary>Learns from a sequence that has passed. One that failed would only lead to the same failure again.</summary>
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
                See(pair, steps, index + 1);
                See($"{before}{(step.OverlapMs is null ? '>' : '|')}{pair}", steps, index + 1);
                before = pair;
            }

            foreach (var (name, moves) in reached)
            {
                See(name, steps, moves);
            }
        }
    }

    public void NotePlayed(string move)
    {
        lock (_gate)
        {
            if (_plays.TryGetValue(move, out var plays) || _plays.Count < Coverage.MostNames)
            {
                _plays[move] = plays + 1;
            }
        }
    }

    private void See(string sight, IReadOnlyList<MoveStep> steps, int length)
    {
        if (_sights.TryGetValue(sight, out var seen) || _sights.Count < MostSights)
        {
            _sights[sight] = (seen.Count + 1, seen.Way is { } way && way.Length <= length ? way : [.. steps.Take(length)]);
        }
    }
}
