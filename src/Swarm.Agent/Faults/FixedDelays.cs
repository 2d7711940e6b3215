using System.Collections.Concurrent;
using Swarm.Abstractions;
using Swarm.Bots.Hosting;

namespace Swarm.Agent.Faults;

/// <summary>Applies <c>--delay</c>. Bots that no delay names keep their direct path.</summary>
internal sealed class FixedDelays(IReadOnlyList<MessageDelay> delays) : ISpawnHook
{
    private readonly ILookup<string, MessageDelay> _byBot = delays.ToLookup(delay => delay.Bot);
    private readonly ConcurrentDictionary<MessageDelay, bool> _struck = new();

    /// <summary>The delays whose message has not come.</summary>
    public IEnumerable<MessageDelay> Unused => delays.Where(delay => !_struck.ContainsKey(delay));

    public void Prepare(BotContext bot)
    {
        if (_byBot.Contains(bot.Name))
        {
            bot.GetOrCreateNetwork().ExtraDelay = message => Strike(bot.Name, message);
        }
    }

    private TimeSpan Strike(string bot, NetworkMessage message)
    {
        var total = TimeSpan.Zero;
        foreach (var delay in _byBot[bot].Where(delay => delay.Message == message))
        {
            _struck.TryAdd(delay, true);
            total += delay.Time;
        }

        return total;
    }
}
