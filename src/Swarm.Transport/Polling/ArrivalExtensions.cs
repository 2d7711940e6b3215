using Swarm.Abstractions;

namespace Swarm.Transport.Polling;

/// <summary>Puts a socket's <see cref="SocketDriver.ArrivedAt"/> on a bot's clock.</summary>
internal static class ArrivalExtensions
{
    /// <summary>The kernel's timestamp, or now if there is none, a fault may have held the message since, or the clock is another.</summary>
    public static long ArrivalOf(this BotWire bot, long stamp) =>
        stamp != SocketDriver.Unknown && bot.Time == TimeProvider.System && bot.Faults is null ? stamp : bot.Time.GetTimestamp();
}
