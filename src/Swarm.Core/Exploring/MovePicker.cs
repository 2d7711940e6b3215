namespace Swarm.Core.Exploring;

/// <summary>Draws the moves of one sequence.</summary>
internal sealed class MovePicker
{
    private const double CrowdOverlap = 0.2;
    private const int DrawsOfArguments = 12;

    // Some failures need a long run of a few moves, which the others keep undoing. So each sequence of a search has a mix of its own.
    private static readonly double[] SharesOfMoves = [0.3, 0.5, 0.75, 1];
    private static readonly double[] Overlaps = [0, 0.2, 0.4, 0.7];
    private static readonly int[] GapsMs = [0, 0, 0, 0, 0, 0, 1, 3];

    private readonly Random _random;
    private readonly List<Move> _moves;
    private readonly Cast _cast;
    private readonly double[] _weights;
    private readonly double _overlap = CrowdOverlap;

    public MovePicker(List<Move> moves, Cast cast, Random random, SearchGuide? guide)
    {
        (_moves, _cast, _random, _weights) = (moves, cast, random, [.. moves.Select(move => move.Weight)]);
        if (guide is not null)
        {
            var share = SharesOfMoves[random.Next(SharesOfMoves.Length)];
            _overlap = Overlaps[random.Next(Overlaps.Length)];

            // A move that is left out keeps a trace of weight, for when no other is possible.
            _weights = [.. moves.Select(move =>
                move.Weight * guide.Appeal(move.Name) * (random.NextDouble() < share ? 0.25 + random.NextDouble() : 1e-6))];
        }
    }

    /// <summary>How long after the last move the next one starts; null if it waits for that one's end.</summary>
    public int? DrawOverlap() => _random.NextDouble() < _overlap ? GapsMs[_random.Next(GapsMs.Length)] : null;

    /// <summary>A move that is possible beside those under way; null if none was found.</summary>
    public BoundMove? Pick(List<BoundMove> underWay)
    {
        // Players who do the same thing at once want the same thing, which is where races are.
        if (underWay.Count > 0 && _random.Next(2) == 0 && Bind(underWay[^1].Move, underWay) is { } rival)
        {
            return rival;
        }

        // Sorting by these keys is drawing by weight, again and again, among the moves that are left.
        return _moves.Select((move, index) => (Move: move, Key: -Math.Log(1 - _random.NextDouble()) / _weights[index]))
            .Where(drawn => drawn.Move.Weight > 0)
            .OrderBy(drawn => drawn.Key)
            .Select(drawn => Bind(drawn.Move, underWay))
            .FirstOrDefault(bound => bound is not null);
    }

    private BoundMove? Bind(Move move, List<BoundMove> underWay)
    {
        for (var draw = 0; draw < Math.Max(1, DrawsOfArguments * move.Lists.Length); draw++)
        {
            if (move.Bind(_cast, (_, choices) => choices.Draw(_random)) is { } bound && bound.MayJoin(underWay))
            {
                return bound;
            }
        }

        return null;
    }
}
