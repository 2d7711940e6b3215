using System.Collections.Concurrent;
using Swarm.Abstractions;
using Swarm.Agent.Faults;
using Swarm.Bots.Hosting;

namespace Swarm.Agent.Verbs.Hunt;

/// <summary>
/// Delays some messages of one try. A draw follows from the seed, the bot's name and the message alone, which is also what
/// <c>--delay</c> goes by, so that the delays which struck can be given again.
/// </summary>
internal sealed class RandomDelays(long seed, TimeSpan longest) : ISpawnHook
{
    private const int MaxDelays = 256;

    // Some races need one late message among prompt ones, and others need several.
    private static readonly double[] Shares = [0.05, 0.15, 0.3, 0.5];

    private readonly ConcurrentDictionary<MessageDelay, int> _struck = new();

    /// <summary>The share of the messages that is delayed.</summary>
    public double Share { get; init; } = Shares[new SeededRandom((ulong)seed).Next(Shares.Length)];

    /// <summary>Messages that are never delayed.</summary>
    public HashSet<BotEvent> Spared { get; init; } = [];

    public IReadOnlyList<MessageDelay> Struck => [.. _struck.OrderBy(delay => delay.Value).Select(delay => delay.Key)];

    public void Prepare(BotContext bot) => bot.GetOrCreateNetwork().ExtraDelay = message => Draw(bot.Name, message);

    private TimeSpan Draw(string bot, NetworkMessage message)
    {
        var random = new SeededRandom(SeededRandom.Derive(SeededRandom.Derive((ulong)seed, $"{bot} {message}"), message.Ordinal));
        if (random.NextDouble() >= Share || _struck.Count >= MaxDelays || Spared.Contains(new BotEvent(bot, message)))
        {
            return TimeSpan.Zero;
        }

        var time = TimeSpan.FromMilliseconds(1 + random.NextInt64((long)longest.TotalMilliseconds));
        _struck.TryAdd(new MessageDelay(bot, message, time), _struck.Count);
        return time;
    }
}
