using System.Collections;
using System.Net;
using Grpc.Core;
using Swarm.Bots.Instrumentation;
using Swarm.Core.Exploring;

namespace Swarm;

/// <summary>
/// What players can do. A move has a name, a list for each argument, what it does, <c>when</c> it is possible, and a <c>weight</c> among
/// the others. Lists are read anew for each draw, and their earlier items count as simpler. The first bot among a move's arguments is
/// the one that makes it. Moves of different bots may run at the same time.
/// </summary>
public sealed class Moves
{
    private const int MaxMoves = 200;

    internal Moves()
    {
    }

    internal List<Move> All { get; } = [];

    internal (TimeSpan Shortest, TimeSpan Longest) Pause { get; private set; }

    private Move Last =>
        All.Count > 0 ? All[^1] : throw new InvalidOperationException("This applies to the move before it. Add one first.");

    /// <summary>The whole numbers from one to the other, both included. Half of the draws are the ends, their neighbours, or 0.</summary>
    public static IEnumerable<int> Range(int lowest, int highest)
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan(lowest, highest);
        return new NumberRange(lowest, highest);
    }

    /// <summary>Adds a move without arguments.</summary>
    public Moves Add(string name, Func<Task> move, Func<bool>? when = null, double weight = 1) =>
        Put(name, move, weight, [], _ => move(), _ => when?.Invoke() ?? true);

    /// <summary>Adds a move with one argument.</summary>
    public Moves Add<T>(string name, IEnumerable<T> first, Func<T, Task> move, Func<T, bool>? when = null, double weight = 1) =>
        Put(name, move, weight, [_ => first], all => move((T)all[0]!), all => when?.Invoke((T)all[0]!) ?? true);

    /// <summary>Adds a move with two arguments.</summary>
    public Moves Add<T1, T2>(
        string name, IEnumerable<T1> first, IEnumerable<T2> second, Func<T1, T2, Task> move, Func<T1, T2, bool>? when = null,
        double weight = 1) => Add(name, first, _ => second, move, when, weight);

    /// <summary>Adds a move whose second argument is drawn from what the first has, such as a player's invites.</summary>
    public Moves Add<T1, T2>(
        string name, IEnumerable<T1> first, Func<T1, IEnumerable<T2>> second, Func<T1, T2, Task> move, Func<T1, T2, bool>? when = null,
        double weight = 1) => Put(
            name,
            move,
            weight,
            [_ => first, all => second((T1)all[0]!)],
            all => move((T1)all[0]!, (T2)all[1]!),
            all => when?.Invoke((T1)all[0]!, (T2)all[1]!) ?? true);

    /// <summary>Adds a move with three arguments.</summary>
    public Moves Add<T1, T2, T3>(
        string name, IEnumerable<T1> first, IEnumerable<T2> second, IEnumerable<T3> third, Func<T1, T2, T3, Task> move,
        Func<T1, T2, T3, bool>? when = null, double weight = 1) => Put(
            name,
            move,
            weight,
            [_ => first, _ => second, _ => third],
            all => move((T1)all[0]!, (T2)all[1]!, (T3)all[2]!),
            all => when?.Invoke((T1)all[0]!, (T2)all[1]!, (T3)all[2]!) ?? true);

    /// <summary>Says that the backend may refuse the last move with these statuses. Any other error fails the iteration.</summary>
    public Moves MayRefuse(params StatusCode[] statuses) => MayRefuse([.. statuses.Select(ErrorCodes.Of)]);

    /// <inheritdoc cref="MayRefuse(StatusCode[])"/>
    public Moves MayRefuse(params HttpStatusCode[] statuses) => MayRefuse([.. statuses.Select(ErrorCodes.Of)]);

    /// <summary>Says that the backend may refuse the last move with these codes of the error classifier.</summary>
    public Moves MayRefuse(params string[] codes) => Change(Last with { Refusals = [.. Last.Refusals, .. codes] });

    /// <summary>Says that nothing else may be under way during the last move.</summary>
    public Moves Alone() => Change(Last with { IsAlone = true });

    /// <summary>Lets the last move start while its bot is in another, as a drop or a second click does.</summary>
    public Moves Anytime() => Change(Last with { IsAnytime = true });

    /// <summary>Makes <c>run</c> pause between moves, for a time between the two. A search and a replay never pause.</summary>
    public Moves Think(TimeSpan shortest, TimeSpan longest)
    {
        ArgumentOutOfRangeException.ThrowIfLessThan(shortest, TimeSpan.Zero);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(shortest, longest);
        Pause = (shortest, longest);
        return this;
    }

    private Moves Change(Move changed)
    {
        All[^1] = changed;
        return this;
    }

    private Moves Put(
        string name, Delegate move, double weight, Func<object?[], IEnumerable>[] lists, Func<object?[], Task> act,
        Func<object?[], bool> when)
    {
        ArgumentException.ThrowIfNullOrWhiteSpace(name);
        ArgumentNullException.ThrowIfNull(move);
        if (weight is not (>= 0 and <= 1e9))
        {
            throw new ArgumentOutOfRangeException(nameof(weight), weight, $"The move \"{name}\" takes a weight from 0 to 1e9.");
        }

        All.Add(All.Exists(other => other.Name == name) ? throw new ArgumentException($"Two moves are named \"{name}\". Rename one.")
            : All.Count == MaxMoves ? throw new InvalidOperationException($"There can be {MaxMoves} moves. Give one an argument instead.")
            : new Move(name, weight, lists, act, when));
        return this;
    }
}
