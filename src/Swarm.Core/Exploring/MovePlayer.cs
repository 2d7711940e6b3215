using System.Collections.Concurrent;
using Swarm.Abstractions;
using Swarm.Bots.Instrumentation;
using Swarm.Results;

namespace Swarm.Core.Exploring;

/// <summary>Plays one call of <c>Explore</c>, on the exclusive scheduler: moves of a script, moves that are drawn, or both.</summary>
internal sealed class MovePlayer(IExploringAgent instance, Moves moves, PlayedMoves played, Cast cast, int part)
{
    private const int MostAtOnce = 4;
    private const int LongestLull = 5;
    private static readonly TimeSpan Lull = TimeSpan.FromMilliseconds(10);

    // A script that has come this far once got further, perhaps after a slow push. To go on without the move would pass in error.
    private static readonly TimeSpan ExpectedMoveWait = TimeSpan.FromSeconds(3);

    private readonly InstanceProperties _properties = instance.Explorer.Properties;
    private readonly List<BoundMove> _underWay = [];
    private readonly List<Task> _tasks = [];

    /// <summary>How long a move that is not possible yet is waited for. The push that makes it so may be on its way.</summary>
    public required TimeSpan MoveWait { get; init; }

    /// <summary>The scripted moves that have been waited for in vain before. If null, no move is worth a long wait.</summary>
    public required ConcurrentDictionary<string, bool>? Missed { get; init; }

    /// <summary>Hears each move's name and outcome.</summary>
    public required Action<string, string> Ended { get; init; }

    /// <summary>Called when no move is under way and every property holds.</summary>
    public required Action Settled { get; init; }

    public int Count { get; private set; }

    /// <summary>Plays steps as far as they are possible, and leaves out the others.</summary>
    /// <param name="steps">The steps.</param>
    /// <param name="isStrict">Whether a move that does not exist is an error, and one that is not possible is waited for.</param>
    public async Task Follow(List<MoveStep> steps, bool isStrict)
    {
        foreach (var (index, step) in steps.Index())
        {
            var move = MoveOf(step);
            if (move is null && isStrict)
            {
                throw new InvalidOperationException($"The script plays {step}, but the scenario has no such move now. Change the script.");
            }

            BoundMove? bound = null;
            bool IsPossible() => (bound = Bind(step)) is not null;
            if (step.OverlapMs is { } gap && _underWay.Count > 0)
            {
                await Sleep(TimeSpan.FromMilliseconds(gap));
                if (IsPossible() && bound!.MayJoin(_underWay))
                {
                    Start(bound, gap, step.Id);
                    continue;
                }
            }

            await Settle();
            if (isStrict)
            {
                await AwaitCompanions([.. steps.Skip(index + 1).TakeWhile(later => later.OverlapMs is not null)]);
            }

            var wait = !isStrict ? TimeSpan.Zero : IsExpected(step) && UnknownName(move!, step) is null ? ExpectedMoveWait : MoveWait;
            if (await _properties.Until(IsPossible, () => wait))
            {
                Start(bound!, overlapMs: null, step.Id);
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

    /// <summary>Draws moves until there have been <paramref name="steps"/> in all, or none is possible.</summary>
    public async Task Draw(int steps, MovePicker picker, Func<Task> pause)
    {
        while (Count < steps)
        {
            if (_underWay.Count is > 0 and < MostAtOnce && picker.DrawOverlap() is { } gap)
            {
                await Sleep(TimeSpan.FromMilliseconds(gap));
                if (picker.Pick(_underWay) is { } beside)
                {
                    Start(beside, gap, id: 0);
                    continue;
                }
            }

            await Settle();
            await pause();
            BoundMove? next = null;
            if (!await _properties.Until(() => (next = picker.Pick(_underWay)) is not null, () => MoveWait))
            {
                return;
            }

            Start(next!, overlapMs: null, id: 0);
        }
    }

    /// <summary>Waits for the last moves, and then for a lull in the pushes, since one still to come may break a property.</summary>
    public async Task Finish()
    {
        await Settle();
        for (var (lulls, pushes) = (0, -1L); lulls < LongestLull && pushes != _properties.Pushes && _properties.Pushes > 0; lulls++)
        {
            pushes = _properties.Pushes;
            await Sleep(Lull);
        }

        await _properties.Settle();
    }

    private static string? RefusalOf(Move move, Exception error)
    {
        var ending = Ending.Behind(error);
        var code = ending?.Code ?? ErrorCodes.Of(error);
        return ending?.Kind == EndingKind.Dropped ? "dropped"
            : Array.Find(move.Refusals, legal => legal.Equals(code, StringComparison.OrdinalIgnoreCase));
    }

    private Move? MoveOf(MoveStep step) => moves.All.Find(move => move.Name == step.Move && move.Lists.Length == step.Arguments.Count);

    private BoundMove? Bind(MoveStep step) => MoveOf(step)?.Bind(cast, (position, choices) => choices.Find(step.Arguments[position].Key));

    // A move whose push is still on its way could not join in, and the race would pass for want of it. One that joins after a gap may
    // need the first move's own effect, and is not worth a long wait.
    private async Task AwaitCompanions(List<MoveStep> companions)
    {
        await _properties.Until(() => companions.TakeWhile(step => step.OverlapMs == 0).All(IsPossible), () => MoveWait);
        await _properties.Until(() => companions.TrueForAll(IsPossible), () => Lull * LongestLull);

        bool IsPossible(MoveStep step) => Bind(step) is not null;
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

    private Task Sleep(TimeSpan time) => Task.Delay(time, instance.Time, instance.Cancellation);

    private async Task Settle()
    {
        if (_tasks.Count > 0)
        {
            await Task.WhenAll(_tasks);
            _tasks.Clear();
            _underWay.Clear();
            await _properties.Settle();
            instance.Cancellation.ThrowIfCancellationRequested();
            Settled();
        }
    }

    private void Start(BoundMove bound, int? overlapMs, int id)
    {
        // Nothing follows a failure, so a move that has failed ends the sequence here.
        _tasks.Find(task => task.IsFaulted)?.GetAwaiter().GetResult();
        instance.Cancellation.ThrowIfCancellationRequested();
        var step = new MoveStep(bound.Move.Name, bound.Arguments) { Part = part, OverlapMs = overlapMs, Id = id };
        instance.Observer.OnNote(bound.Actor?.Runtime.Context, NoteKind.Move, step.ToString());
        Count++;
        _underWay.Add(bound);
        _tasks.Add(Play(bound, played.Add(step)));
    }

    private async Task Play(BoundMove bound, int number)
    {
        var (move, outcome) = (bound.Move, "failed");
        var bots = bound.Actor is null ? instance.Host.Bots() : bound.Values.OfType<BotClientBase>().Select(bot => bot.Runtime);
        List<BotContext.Expectation> expected = move.Refusals.Length == 0 ? []
            : [.. bots.Distinct().Select(bot => bot.Context.ExpectErrors(move.Refusals, isBystander: bot != bound.Actor?.Runtime))];
        try
        {
            var task = move.Act(bound.Values) ?? throw new InvalidOperationException($"\"{move.Name}\" returned null, not a task.");
            await task;
            outcome = task is Task<bool> answer ? (await answer ? "true" : "false")
                : expected.Find(expectation => expectation.Refusal is not null)?.Refusal ?? "ok";
        }
        catch (Exception error) when (RefusalOf(move, error) is { } refusal)
        {
            outcome = refusal;
        }
        finally
        {
            expected.ForEach(expectation => expectation.Dispose());
            if (!instance.Cancellation.IsCancellationRequested)
            {
                played.End(number, outcome);
                Ended(move.Name, outcome);
            }
        }

        _properties.Check();
    }
}
