using Swarm.Abstractions;

namespace Swarm.Transport.Datagrams;

/// <summary>Takes what a <see cref="DatagramSocket"/> reads.</summary>
internal interface IDatagramReceiver
{
    BotWire Bot { get; }

    /// <param name="datagram">Valid only during the call.</param>
    /// <returns>Completes when more may be read. What was read along with this datagram still follows at once.</returns>
    ValueTask Receive(ReadOnlyMemory<byte> datagram);
}
