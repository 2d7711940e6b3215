using Swarm.Abstractions;

namespace Swarm.Bots.Hosting;

/// <summary>A service that prepares every bot before it is built, such as by giving it network faults.</summary>
internal interface ISpawnHook
{
    /// <summary>Called on the thread that spawns the bot, by many instances at once.</summary>
    void Prepare(BotContext bot);
}
