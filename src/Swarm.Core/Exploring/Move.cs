using System.Collections;
using Swarm.Results;

namespace Swarm.Core.Exploring;

/// <summary>One of <see cref="Moves"/>, with its types erased. Each list is given the arguments before it.</summary>
internal sealed record Move(
    string Name, double Weight, Func<object?[], IEnumerable>[] Lists, Func<object?[], Task> Act, Func<object?[], bool> When)
{
    public string[] Refusals { get; init; } = [];

    public bool IsAlone { get; init; }

    public bool IsAnytime { get; init; }

    /// <summary>The move with arguments, or null if it is not possible with those.</summary>
    /// <param name="cast">Names the bots.</param>
    /// <param name="choose">Gets an argument's position and its choices, and gives the rank of one, or -1.</param>
    public BoundMove? Bind(Cast cast, Func<int, Choices, long> choose)
    {
        var (values, arguments) = (new object?[Lists.Length], new MoveArgument[Lists.Length]);
        for (var position = 0; position < Lists.Length; position++)
        {
            var list = Lists[position](values) ?? throw new InvalidOperationException($"A list of \"{Name}\" is null.");
            var choices = new Choices(list, cast);
            if (choices.Count == 0 || choose(position, choices) is not (>= 0 and var rank))
            {
                return null;
            }

            (values[position], arguments[position]) = (choices.At(rank), choices.Describe(rank));
        }

        return When(values) ? new BoundMove(this, values, arguments) : null;
    }
}

/// <summary>A move that is ready to be played.</summary>
internal sealed record BoundMove(Move Move, object?[] Values, MoveArgument[] Arguments)
{
    /// <summary>Who makes it. All moves without a bot count as one bot's.</summary>
    public BotClientBase? Actor { get; } = Values.OfType<BotClientBase>().FirstOrDefault();

    public bool MayJoin(IReadOnlyList<BoundMove> underWay) =>
        underWay.All(other => !Move.IsAlone && !other.Move.IsAlone && (Move.IsAnytime || other.Actor != Actor));
}
