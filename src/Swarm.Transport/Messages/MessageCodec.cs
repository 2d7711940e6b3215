using System.Buffers;
using Swarm.Transport.Naming;

namespace Swarm;

/// <summary>
/// A protocol that is messages rather than calls: one message to a WebSocket message, a TCP frame or a datagram. Make one for each
/// connection. Its methods are called from any thread but one at a time, so it may keep state of its own, and must not touch the bot's.
/// </summary>
/// <typeparam name="TSend">What the bot sends.</typeparam>
/// <typeparam name="TReceive">What the server sends.</typeparam>
public abstract class MessageCodec<TSend, TReceive>
    where TSend : class
    where TReceive : class
{
    /// <summary>Whether a WebSocket carries the frames as UTF-8 text. False by default.</summary>
    public virtual bool SendsText => false;

    /// <summary>Whether a UDP server that never sends anything counts as absent. True by default.</summary>
    public virtual bool ExpectsMessages => true;

    /// <summary>Writes one message. If it throws, that send or request fails.</summary>
    public abstract void Encode(TSend message, IBufferWriter<byte> output);

    /// <summary>Reads one message, or returns null to skip the frame. If it throws, the connection is lost.</summary>
    /// <param name="frame">Valid only during the call, so copy what the message keeps.</param>
    public abstract TReceive? Decode(ReadOnlyMemory<byte> frame);

    /// <summary>The name of a message's row, which holds know it by. By default its type, and the case of a protobuf oneof.</summary>
    public virtual string NameOfSend(TSend message) => OperationNames.NameOf(message);

    /// <inheritdoc cref="NameOfSend"/>
    public virtual string NameOfPush(TReceive message) => OperationNames.NameOf(message);

    /// <summary>What the protocol sends back by itself before handlers run, as for a handshake or a heartbeat, or null.</summary>
    public virtual TSend? Answer(TReceive message) => null;
}
