using Swarm.Abstractions;
using Swarm.Threading;

namespace Swarm.Bots.Ticks;

/// <summary>Takes due ticks to their bots' inboxes. If a bot's scheduler is idle, the same thread goes on to run the tick.</summary>
internal sealed class DueTicks : PoolQueue<(ITicking Ticking, ITicking? Next, long TakenAt)>
{
    protected override void Run((ITicking Ticking, ITicking? Next, long TakenAt) work)
    {
        var bot = work.Ticking.Bot;
        CoreCache.Fetch(work.Next);
        bot.Prefetch();
        bot.Observer.Prefetch();
        CoreCache.Fetch(work.Next?.Bot);

        using var batch = bot.Inbox.BeginBatch();
        HandOver(work);
    }

    protected override void HandOver((ITicking Ticking, ITicking? Next, long TakenAt) work) =>
        work.Ticking.Bot.Inbox.Post(work.Ticking, work.TakenAt);
}
