using System.Collections.Concurrent;
using Swarm.Abstractions;
using Swarm.Agent.Faults;
using Swarm.Bots.Hosting;

namespace Swarm.Agent.Verbs.Hunt;

/// <summary>When each message of one try entered its bot's network.</summary>
internal sealed class EventLog : ISpawnHook
{
    private const int MaxEvents = 10_000;
    private const int OverlapsOfARequest = 8;

    // A race is lost by a message that comes a little too soon as well as by one that comes a little too late.
    private static readonly TimeSpan Margin = TimeSpan.FromMilliseconds(10);

    private readonly ConcurrentQueue<(BotEvent Event, Inbox Instance, TimeSpan At)> _events = new();

    public void Prepare(BotContext bot) => BotEvent.Listen(bot, happened =>
    {
        if (_events.Count < MaxEvents)
        {
            _events.Enqueue((happened, bot.Inbox, bot.Time.GetElapsedTime(0)));
        }
    });

    /// <summary>What the delay may have let go first: the events of its instance while it lasted, those nearest to its end first.</summary>
    public IEnumerable<BotEvent> Overtaking(MessageDelay delay) => (
        from delayed in _events
        where delayed.Event == delay.Event
        let end = delayed.At + delay.Time
        from other in _events
        let followsFromIt = other.At >= end && other.Event.Bot == delay.Bot && other.Event.Message is not null
        where other.Instance == delayed.Instance && other.At > delayed.At && other.At <= end + Margin && !followsFromIt
        orderby (other.At - end).Duration()
        select other.Event).Where(other => other != delay.Event).SelectMany(ReplyFirst).Distinct();

    /// <summary>For each request, the latest first: what other bots did, or a drop, while it had no reply.</summary>
    public IEnumerable<MessageHold> Overlaps()
    {
        var events = _events.ToList();
        return
            from sent in events.Index().Reverse()
            where sent.Item.Event.Message is { Kind: MessageKind.Request }
            let request = sent.Item.Event
            let reply = ReplyTo(request)
            from other in events.Skip(sent.Index + 1).Where(other => other.Instance == sent.Item.Instance)
                .Select(other => other.Event).TakeWhile(other => other != reply).Take(OverlapsOfARequest)
            where other.Message is null || (other.Bot != request.Bot && other.Message is not { Kind: MessageKind.Push })
            from until in ReplyFirst(other)
            select new MessageHold(request, until);
    }

    private static BotEvent? ReplyTo(BotEvent request) =>
        request.Message is { Kind: MessageKind.Request } sent ? request with { Message = sent with { Kind = MessageKind.Reply } } : null;

    // Two requests that leave together still race in the backend. One that waits for the other's reply is surely the second.
    private BotEvent[] ReplyFirst(BotEvent happened) =>
        ReplyTo(happened) is { } reply && _events.Any(other => other.Event == reply) ? [reply, happened] : [happened];
}
