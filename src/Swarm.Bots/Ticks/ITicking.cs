using Swarm.Abstractions;

namespace Swarm.Bots.Ticks;

/// <summary>What the <see cref="TickClock"/> wakes.</summary>
internal interface ITicking : IInboxItem
{
    Inbox Inbox { get; }

    bool HasStopped { get; }
}
