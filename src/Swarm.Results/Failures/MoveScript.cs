using System.Globalization;
using System.Text.Json.Serialization;

namespace Swarm.Results;

/// <summary>The moves that one iteration played, or is to play, and the seeds of its other random choices, if those are fixed.</summary>
internal sealed record MoveScript(IReadOnlyList<MoveStep> Steps, ulong? SetUpSeed, ulong? RunSeed)
{
    /// <summary>What the steps call the iteration's bots, in the order in which those were spawned.</summary>
    public IReadOnlyList<string>? Bots { get; init; }
}

/// <summary>One move of a script.</summary>
internal sealed record MoveStep(string Move, IReadOnlyList<MoveArgument> Arguments)
{
    /// <summary>Which of the iteration's calls of <c>Explore</c> it belongs to, from 0.</summary>
    public int Part { get; init; }

    /// <summary>Null if it waits for the moves before it. Otherwise it starts this many milliseconds after the last one did.</summary>
    public int? OverlapMs { get; init; }

    /// <summary>Null if it had not ended.</summary>
    public string? Outcome { get; init; }

    /// <summary>Stays the same when the step is played again, so that shrinking can tell which steps two scripts share.</summary>
    [JsonIgnore]
    public int Id { get; init; }

    /// <summary>Whether it has ended, and was neither refused nor answered with false.</summary>
    public bool HasWorked() => Outcome is "ok" or "true";

    public override string ToString() =>
        Arguments.Count == 0 ? Move : $"{Move}({string.Join(", ", Arguments.Select(argument => argument.Label ?? argument.Key))})";
}

/// <summary>One argument of a move.</summary>
/// <param name="Key">Finds it again: a bot's or an enum's name, a number of a range, or else its place, such as <c>#2</c>.</param>
/// <param name="Rank">How many choices came before it. An earlier one counts as simpler.</param>
/// <param name="Label">What it was this time, if that says more than the key.</param>
/// <param name="IsBot">Whether the key is a bot's name.</param>
internal sealed record MoveArgument(string Key, long Rank = 0, string? Label = null, bool IsBot = false)
{
    public static MoveArgument At(long rank) => new(string.Create(CultureInfo.InvariantCulture, $"#{rank + 1}"), rank);
}
