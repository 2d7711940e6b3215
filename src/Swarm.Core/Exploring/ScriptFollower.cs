using System.Collections.Concurrent;
using Swarm.Abstractions;
using Swarm.Results;

namespace Swarm.Core.Exploring;

/// <summary>Gives a <see cref="MovePlayer"/> the steps of a script as far as they are possible, and leaves out the others.</summary>
internal sealed class ScriptFollower(IExploringAgent instance, MovePlayer player, Moves moves, PlayedMoves played, Cast cast)
{
    private static readonly TimeSpan LateCompanionWait = TimeSpan.FromMilliseconds(50);

    // A script that has come this far once got further, perhaps after a slow push. To go on without the move would pass in error.
    private static readonly TimeSpan ExpectedMoveWait = TimeSpan.FromSeconds(3);

    private readonly InstanceProperties _properties = instance.Explorer.Properties;

    /// <summary>The scripted moves that have been waited for in vain before. If null, no move is worth a long wait.</summary>
    public required ConcurrentDictionary<string, bool>? Missed { get; init; }

    /// <param name="steps">The steps.</param>
    /// <param name="isStrict">Whether a move that does not exist is an error, and one that is not possible is waited for.</param>
    public async Task Follow(IEnumerable<MoveStep> steps, bool isStrict)
    {
        List<Cue> cues = [.. steps.Select(step => new Cue(step, MoveOf(step)))];
        foreach (var (index, cue) in cues.Index())
        {
            var (step, move) = cue;
            if (move is null && isStrict)
            {
                throw new InvalidOperationException($"The script plays {step}, but the scenario has no such move now. Change the script.");
            }

            BoundMove? bound = null;
            bool IsPossible() => (bound = Bind(cue)) is not null;
            if (step.OverlapMs is { } gap && player.UnderWay.Count > 0)
            {
                await player.Sleep(TimeSpan.FromMilliseconds(gap));
                if (IsPossible() && bound!.MayJoin(player.UnderWay))
                {
                    player.Start(bound, gap, step.Id);
                    continue;
                }
            }

            await player.Settle();
            if (isStrict)
            {
                await AwaitCompanions([.. cues.Skip(index + 1).TakeWhile(later => later.Step.OverlapMs is not null)]);
            }

            var wait = !isStrict ? TimeSpan.Zero
                : IsExpected(step) && UnknownName(move!, step) is null ? ExpectedMoveWait
                : player.MoveWait;
            if (await _properties.Until(IsPossible, () => wait))
            {
                player.Start(bound!, overlapMs: null, step.Id);
            }
            else
            {
                instance.Observer.OnNote(null, NoteKind.Move, $"{step} is not possible, and is left out");
                if (isStrict && !played.HasLeftOut)
                {
                    NoteFirstLeftOut(move!, step);
                }
            }
        }
    }

    private Move? MoveOf(MoveStep step) => moves.All.Find(move => move.Name == step.Move && move.Lists.Length == step.Arguments.Count);

    private BoundMove? Bind(Cue cue) => cue.Move?.Bind(cast, (position, choices) => choices.Find(cue.Step.Arguments[position].Key));

    // A move whose push is still on its way could not join in, and the race would pass for want of it. One that joins after a gap may
    // need the first move's own effect, and is not worth a long wait.
    private async Task AwaitCompanions(List<Cue> companions)
    {
        await _properties.Until(() => companions.TakeWhile(cue => cue.Step.OverlapMs == 0).All(IsPossible), () => player.MoveWait);
        await _properties.Until(() => companions.TrueForAll(IsPossible), () => LateCompanionWait);

        bool IsPossible(Cue cue) => Bind(cue) is not null;
    }

    private bool IsExpected(MoveStep step) => !played.HasLeftOut && Missed?.ContainsKey($"{step}") == false;

    private string? UnknownName(Move move, MoveStep step)
    {
        string? unknown = null;
        move.Bind(cast, (position, choices) =>
        {
            var key = step.Arguments[position].Key;
            unknown = choices.IsUnknown(key) ? key : null;
            return choices.Find(key);
        });
        return unknown;
    }

    // A script that names what does not exist would pass for ever. After this step, what it names may be missing for a good reason.
    private void NoteFirstLeftOut(Move move, MoveStep step)
    {
        if (UnknownName(move, step) is { } name)
        {
            throw new InvalidOperationException($"The script plays {step}, but that move has no argument \"{name}\". "
                + "Write the name of a bot or of an enum's value, a number of a range, or a place such as #1.");
        }

        played.HasLeftOut = true;
        Missed?.TryAdd($"{step}", true);
    }

    /// <summary>A step and the move that it names, which is null if the scenario has no such move.</summary>
    private sealed record Cue(MoveStep Step, Move? Move);
}
