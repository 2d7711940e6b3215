using System.Collections.Concurrent;
using System.Runtime.CompilerServices;
using Swarm.Abstractions;
using Swarm.Bots.Hosting;
using Swarm.Results;

namespace Swarm.Agent.Faults;

/// <summary>Applies <c>--hold</c> among the bots of each instance. Bots that no hold names keep their direct path.</summary>
/// <param name="holds">The order.</param>
/// <param name="patience">How long a message is held at most. What it waits for may not come until it has gone on.</param>
internal sealed class MessageOrder(IReadOnlyList<MessageHold> holds, TimeSpan patience) : ISpawnHook
{
    public static readonly TimeSpan DefaultPatience = TimeSpan.FromSeconds(3);

    // A stall of the process also holds up what a message waits for. It uses up only one part.
    private const int PartsOfPatience = 5;

    // A message that is let go for a drop must be on the wire when the connection is cut.
    private static readonly TimeSpan HeadStart = TimeSpan.FromMilliseconds(1);

    private readonly HashSet<BotEvent> _events = [.. holds.SelectMany(hold => (BotEvent[])[hold.Held, hold.Until])];
    private readonly ConditionalWeakTable<Inbox, Instance> _instances = [];
    private readonly ConcurrentDictionary<BotEvent, bool> _wasInVain = new();

    /// <summary>Whether a message went on without what it was held for.</summary>
    public bool HasGivenUp => _wasInVain.Values.Contains(true);

    /// <summary>Says which holds did not do what they say.</summary>
    public IEnumerable<string> Problems => holds
        .Select(hold => !_wasInVain.TryGetValue(hold.Held, out var inVain) ? $"No message matched --hold {hold}."
            : inVain ? $"{hold.Held} went on after {Figures.Duration(patience)}, since {hold.Until} had not come."
            : null)
        .OfType<string>();

    public void Prepare(BotContext bot)
    {
        if (_events.Any(named => named.Bot == bot.Name))
        {
            var instance = _instances.GetOrCreateValue(bot.Inbox);
            BotEvent.Listen(bot, happened => Hear(instance, bot, happened));
        }
    }

    // What a bot of an earlier iteration did is no part of this one. An id is the bot's name after its instance and iteration.
    private static bool AreOfOneIteration(BotContext earlier, BotContext bot) =>
        !earlier.HasEnded || earlier.Id.AsSpan()[..^earlier.Name.Length].SequenceEqual(bot.Id.AsSpan()[..^bot.Name.Length]);

    private void Hear(Instance instance, BotContext bot, BotEvent happened)
    {
        if (!_events.Contains(happened))
        {
            return;
        }

        List<Waiting> freed;
        lock (instance)
        {
            instance.Happened[happened] = bot;
            freed = instance.Waiting.FindAll(waiting => waiting.Awaited.Remove(happened) && waiting.Awaited.Count == 0);
            instance.Waiting.RemoveAll(freed.Contains);
            Hold(instance, bot, happened);
        }

        if (happened.Message is not null)
        {
            // Not on this thread, which has the lock of one bot's network and must not wait for another's.
            freed.ForEach(waiting => ThreadPool.UnsafeQueueUserWorkItem(static hold => hold.Release(), waiting.Hold, preferLocal: false));
        }
        else if (freed.Count > 0)
        {
            freed.ForEach(waiting => waiting.Hold.Release());
            Thread.Sleep(HeadStart);
        }
    }

    private void Hold(Instance instance, BotContext bot, BotEvent happened)
    {
        var own = holds.Where(hold => hold.Held == happened).Select(hold => hold.Until).ToHashSet();
        if (own.Count == 0 || happened.Message is not { } message)
        {
            return;
        }

        _wasInVain.TryAdd(happened, false);
        own.RemoveWhere(until => instance.Happened.TryGetValue(until, out var earlier) && AreOfOneIteration(earlier, bot));
        if (own.Count > 0)
        {
            var waiting = new Waiting(bot.Network!.Hold(message.Kind, message.Name), own);
            instance.Waiting.Add(waiting);
            _ = GiveUpLater(instance, bot, happened, waiting);
        }
    }

    private async Task GiveUpLater(Instance instance, BotContext bot, BotEvent held, Waiting waiting)
    {
        for (var part = 0; part < PartsOfPatience && !bot.HasEnded; part++)
        {
            await Task.Delay(patience / PartsOfPatience, bot.Time).ConfigureAwait(false);
        }

        lock (instance)
        {
            if (!instance.Waiting.Remove(waiting) || bot.HasEnded)
            {
                return;
            }
        }

        _wasInVain[held] = true;
        waiting.Hold.Release();
    }

    private sealed record Waiting(NetworkHold Hold, HashSet<BotEvent> Awaited);

    private sealed class Instance
    {
        public Dictionary<BotEvent, BotContext> Happened { get; } = [];

        public List<Waiting> Waiting { get; } = [];
    }
}
