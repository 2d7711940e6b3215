using Swarm.Abstractions;

namespace Swarm;

/// <summary>The network between one bot and the backend.</summary>
public sealed class BotNetwork
{
    internal BotNetwork(BotContext bot) => Bot = bot;

    internal BotContext Bot { get; }
}
