using Swarm.Abstractions;
using Swarm.Bots.Instrumentation;
using Swarm.Results;

namespace Swarm.Core.Exploring;

/// <summary>Plays the moves of one call of <c>Explore</c>, on the exclusive scheduler.</summary>
internal sealed class MovePlayer(IExploringAgent instance, PlayedMoves played, int part)
{
    private const int MaxAtOnce = 4;
    private const int LongestLull = 5;
    private static readonly TimeSpan Lull = TimeSpan.FromMilliseconds(10);

    private readonly InstanceProperties _properties = instance.Explorer.Properties;
    private readonly List<BoundMove> _underWay = [];
    private readonly List<Task> _tasks = [];

    /// <summary>How long a move that is not possible yet is waited for. The push that makes it so may be on its way.</summary>
    public required TimeSpan MoveWait { get; init; }

    /// <summary>Hears each move's name and outcome.</summary>
    public required Action<string, string> Ended { get; init; }

    /// <summary>Called when no move is under way and every property holds.</summary>
    public required Action Settled { get; init; }

    public int Count { get; private set; }

    public IReadOnlyList<BoundMove> UnderWay => _underWay;

    /// <summary>Draws moves until there have been <paramref name="steps"/> in all, or none is possible.</summary>
    public async Task Draw(int steps, MovePicker picker, Func<Task> pause)
    {
        while (Count < steps)
        {
            if (_underWay.Count is > 0 and < MaxAtOnce && picker.DrawOverlap() is { } gap)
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

    public Task Sleep(TimeSpan time) => Task.Delay(time, instance.Time, instance.Cancellation);

    /// <summary>Waits for the moves under way, and then for each <c>Eventually</c>.</summary>
    public async Task Settle()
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

    public void Start(BoundMove bound, int? overlapMs, int id)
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

    private static string? RefusalOf(Move move, Exception error)
    {
        var ending = Ending.Behind(error);
        var code = ending?.Code ?? ErrorCodes.Of(error);
        return ending?.Kind == EndingKind.Dropped ? "dropped"
            : Array.Find(move.Refusals, legal => legal.Equals(code, StringComparison.OrdinalIgnoreCase));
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
