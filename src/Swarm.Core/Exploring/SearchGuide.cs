using Swarm.Results;

namespace Swarm.Core.Exploring;

/// <summary>
/// What all sequences of a search have seen: pairs of move and outcome, states that a <c>Sometimes</c> names, and two pairs in a row or
/// at once. New sequences set out from the way to a rare sight, since the unseen lies nearest there.
/// </summary>
internal sealed class SearchGuide
{
    private const int MaxSights = 5000;
    private const int Draws = 5;
    private const int SightsOfAWay = 3;
    private const int SequencesWithoutMoves = 50;

    private readonly Lock _gate = new();
    private readonly OrderedDictionary<string, Sight> _singles = [];
    private readonly OrderedDictionary<string, Sight> _doubles = [];
    private readonly OrderedDictionary<string, Sight> _races = [];
    private readonly Dictionary<string, Dictionary<string, long>> _outcomes = [];
    private int _sequences;

    /// <summary>What the first sequence called its bots. The others do the same, so that they can go each other's ways.</summary>
    public string[]? Bots { get; set; }

    /// <summary>Counts a sequence that has ended, and says whether so many have made no move that the search should stop.</summary>
    public bool IsInVain()
    {
        lock (_gate)
        {
            return ++_sequences >= SequencesWithoutMoves && _outcomes.Count == 0;
        }
    }

    /// <summary>The moves that a new sequence begins with. Three in ten begin with none.</summary>
    public IReadOnlyList<MoveStep> Opening(Random random)
    {
        lock (_gate)
        {
            var sights = random.Next(10) switch { < 4 => _races, < 6 => _singles, < 7 => _doubles, _ => null };
            return sights is not { Count: > 0 } ? []
                : sights == _races ? NextRace()
                : Enumerable.Range(0, Draws).Select(_ => sights.GetAt(random.Next(sights.Count)).Value).MinBy(sight => sight.Count).Way;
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

    /// <summary>Learns from moves after which all is well. Others would only lead to the same failure again.</summary>
    /// <param name="steps">A sequence's moves so far.</param>
    /// <param name="known">How many of them have been learned before.</param>
    /// <param name="reached">Each <c>Sometimes</c> that the others have reached.</param>
    public void Learn(MoveStep[] steps, int known, IEnumerable<string> reached)
    {
        lock (_gate)
        {
            for (var index = known; index < steps.Length; index++)
            {
                var (step, way) = (steps[index], steps[..(index + 1)]);
                See(_singles, PairOf(step), way);
                See(_doubles, $"{(index == 0 ? "" : PairOf(steps[index - 1]))}{(step.OverlapMs is null ? '>' : '|')}{PairOf(step)}", way);
                if (RivalIn(way) >= 0)
                {
                    See(_races, PairOf(step), way);
                }
            }

            foreach (var name in reached)
            {
                See(_singles, name, steps);
            }
        }
    }

    public void NotePlayed(string move, string outcome)
    {
        lock (_gate)
        {
            if (_outcomes.TryGetValue(move, out var counts) || _outcomes.Count < Coverage.MaxNames)
            {
                _outcomes[move] = counts ??= [];
                counts[outcome] = counts.GetValueOrDefault(outcome) + 1;
            }
        }
    }

    // How often a refusal was seen says nothing of whether a race can get past it, so the races take turns.
    private MoveStep[] NextRace()
    {
        var (name, race) = _races.MinBy(one => one.Value.Tries);
        _races[name] = race = race with { Tries = race.Tries + 1 };
        var (way, rival) = (race.Way, RivalIn(race.Way));

        // The moves between the two may be what made the later one possible, or may need the earlier one, so they are played every other
        // time. A move that was refused changed nothing, and without the rival it might take the rival's place.
        var before = way[..(race.Tries % 2 == 0 ? way.Length - 1 : rival)].Where((step, index) => index != rival && step.HasWorked());
        return [.. before.Append(way[rival]).Select(step => step with { OverlapMs = null }), way[^1] with { OverlapMs = 0 }];
    }

    private static string PairOf(MoveStep step) => $"{step.Move}={step.Outcome}";

    // If a move was turned down that had just worked on the same thing, the earlier one may be why: it took the seat, or spent the coin.
    // The backend then has a check that a race could slip through, so the two are played at once.
    private static int RivalIn(MoveStep[] way)
    {
        var last = way[^1];
        return last.HasWorked() ? -1
            : Array.FindLastIndex(
                way, step => step.Move == last.Move && step.HasWorked() && ObjectsOf(step).SequenceEqual(ObjectsOf(last)));

        static IEnumerable<string> ObjectsOf(MoveStep step) =>
            step.Arguments.Skip(step.Arguments is [{ IsBot: true }, ..] ? 1 : 0).Select(argument => argument.Label ?? argument.Key);
    }

    // The shortest way is the cheapest to go again, but it may be a dead end, so now and then another takes its place.
    private static void See(OrderedDictionary<string, Sight> sights, string name, MoveStep[] way)
    {
        if (sights.TryGetValue(name, out var seen) || sights.Count < MaxSights)
        {
            var isReplaced = seen.Count % SightsOfAWay == 0 || way.Length < seen.Way.Length;
            sights[name] = seen with { Count = seen.Count + 1, Way = isReplaced ? way : seen.Way };
        }
    }

    /// <summary>How often something was seen, a way to it, and for a race how often it has been tried.</summary>
    private readonly record struct Sight(long Count, MoveStep[] Way, int Tries);
}
