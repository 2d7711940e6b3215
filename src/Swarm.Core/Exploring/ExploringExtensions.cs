using Swarm.Core.Exploring;
using Swarm.Results;

namespace Swarm;

/// <summary>
/// What must stay true, and what players can do. A property that is declared in <c>Run</c> lasts for that iteration, and one from
/// <c>SetUp</c> until <c>TearDown</c>. Conditions run on the bots' scheduler, and should change nothing.
/// </summary>
public static class ExploringExtensions
{
    /// <summary>Fails the iteration if the condition is false after any move, or after a push to any of the instance's bots.</summary>
    /// <param name="swarm">The run.</param>
    /// <param name="name">What results call it. Keep ids out of it.</param>
    /// <param name="condition">Reads the bots' state.</param>
    /// <param name="explain">Adds to the failure's message what was found instead.</param>
    public static void Always(this ISwarmAgent swarm, string name, Func<bool> condition, Func<string>? explain = null) =>
        ExplorerOf(swarm).Properties.Declare(new Property(PropertyKind.Always, name, condition) { Explain = explain });

    /// <summary>
    /// Fails the iteration unless the condition comes true once things are quiet: whenever no move is under way, and when <c>Run</c> has
    /// returned.
    /// </summary>
    /// <param name="swarm">The run.</param>
    /// <param name="name">What results call it. Keep ids out of it.</param>
    /// <param name="condition">Reads the bots' state.</param>
    /// <param name="explain">Adds to the failure's message what was found instead.</param>
    /// <param name="within">How long it may take; <see cref="BotOptions.WaitTimeout"/> (10 seconds) if null.</param>
    public static void Eventually(
        this ISwarmAgent swarm, string name, Func<bool> condition, Func<string>? explain = null, TimeSpan? within = null)
    {
        ArgumentOutOfRangeException.ThrowIfLessThanOrEqual(within ?? TimeSpan.MaxValue, TimeSpan.Zero, nameof(within));
        ExplorerOf(swarm).Properties.Declare(new Property(PropertyKind.Eventually, name, condition) { Explain = explain, Within = within });
    }

    /// <summary>
    /// Names a state that some iteration must reach, after a move or push or at its end. If none does, an exploration or a run under
    /// load is invalid.
    /// </summary>
    /// <param name="swarm">The run.</param>
    /// <param name="name">What results call it. Keep ids out of it.</param>
    /// <param name="condition">Reads the bots' state.</param>
    public static void Sometimes(this ISwarmAgent swarm, string name, Func<bool> condition) =>
        ExplorerOf(swarm).Properties.Declare(new Property(PropertyKind.Sometimes, name, condition));

    /// <summary>
    /// Plays a sequence of moves, some of them at the same time. <c>run</c> draws them by weight, and <c>explore</c> searches for a
    /// sequence that fails. It ends early if no move is possible.
    /// </summary>
    /// <param name="swarm">The run.</param>
    /// <param name="steps">How many moves to play, from 1 to 10,000.</param>
    /// <param name="define">Adds the moves.</param>
    public static Task Explore(this ISwarmAgent swarm, int steps, Action<Moves> define)
    {
        ArgumentOutOfRangeException.ThrowIfLessThan(steps, 1);
        ArgumentOutOfRangeException.ThrowIfGreaterThan(steps, PlayedMoves.MaxSteps);
        ArgumentNullException.ThrowIfNull(define);
        var moves = new Moves();
        define(moves);
        return moves.All.Count == 0
            ? throw new ArgumentException("There are no moves to play. Add at least one.", nameof(define))
            : ExplorerOf(swarm).Play(steps, moves);
    }

    private static InstanceExplorer ExplorerOf(ISwarmAgent swarm) => (swarm as IExploringAgent)?.Explorer
        ?? throw new ArgumentException("Moves and properties need the ISwarmAgent that Swarm handed to the scenario.", nameof(swarm));
}
