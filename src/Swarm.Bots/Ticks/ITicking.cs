using Swarm.Abstractions;

namespace Swarm.Bots.Ticks;

/// <summary>What the <see cref="TickClock"/> wakes.</summary>
internal interface ITicking : IInboxItem
{
    BotContext Bot { get; }

    bool HasStopped { get; }
}
