using Swarm.Results;

namespace Swarm;

/// <summary>
/// The moves of a <see cref="Replay{TScenario}"/>. An argument is a bot's or an enum's name, a number of a range, or a place in its list,
/// such as <c>#1</c>. A move that is not possible when its turn comes is left out.
/// </summary>
public sealed class ReplayScript
{
    private readonly List<MoveStep> _steps = [];
    private (ulong? SetUp, ulong? Run) _seeds;
    private string[] _bots = [];
    private int _part;

    internal ReplayScript()
    {
    }

    internal Dictionary<string, string> Options { get; } = new(StringComparer.OrdinalIgnoreCase);

    internal MoveScript Moves => new(_steps, _seeds.SetUp, _seeds.Run) { Bots = _bots };

    /// <summary>Gives an option of the scenario another default, written as after <c>--set</c>.</summary>
    public ReplayScript Set(string option, string value)
    {
        Options[option] = value;
        return this;
    }

    /// <summary>
    /// Fixes the random choices that the scenario and its bots make for themselves, in <c>SetUp</c> and in <c>Run</c>. Without it, each
    /// iteration makes its own.
    /// </summary>
    public ReplayScript Seeds(ulong setUp, ulong run)
    {
        _seeds = (setUp, run);
        return this;
    }

    /// <summary>
    /// Says what the moves call the bots, in the order in which those are spawned. A bot whose own name is not among these, as when names
    /// come from a feed, goes by the one in its place.
    /// </summary>
    public ReplayScript Bots(params string[] names)
    {
        _bots = [.. names];
        return this;
    }

    /// <summary>Plays a move once those before it have ended and every <c>Eventually</c> holds.</summary>
    public ReplayScript Then(string move, params string[] arguments) => Add(null, move, arguments);

    /// <summary>Starts a move <paramref name="afterMs"/> milliseconds after the one before it started.</summary>
    public ReplayScript Meanwhile(int afterMs, string move, params string[] arguments)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(afterMs);
        return Add(afterMs, move, arguments);
    }

    /// <summary>Leaves the moves that follow to the scenario's next call of <c>Explore</c>.</summary>
    public ReplayScript NextExplore()
    {
        _part++;
        return this;
    }

    private ReplayScript Add(int? overlapMs, string move, string[] arguments)
    {
        _steps.Add(new MoveStep(move, [.. arguments.Select(key => new MoveArgument(key))]) { Part = _part, OverlapMs = overlapMs });
        return this;
    }
}
