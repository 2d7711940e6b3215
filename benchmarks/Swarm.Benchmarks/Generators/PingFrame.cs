using Game.Protocol;
using Google.Protobuf;

namespace Swarm.Benchmarks.Generators;

/// <summary>
/// One Ping call on the WebSocket channel, encoded beforehand. Peers only write a new call id into bytes 1 to 4 and never parse the
/// reply, so they do less work than Swarm does.
/// </summary>
internal static class PingFrame
{
    /// <summary>The lowest number whose varint has four bytes.</summary>
    public const int FirstId = 1 << 21;

    public static readonly PingMessage Message = new() { Payload = ByteString.CopyFrom(new byte[64]) };

    public static byte[] Encode()
    {
        using var frame = new MemoryStream();
        using (var output = new CodedOutputStream(frame, leaveOpen: true))
        {
            output.WriteTag(1, WireFormat.WireType.Varint);
            output.WriteInt64(FirstId);
            output.WriteTag(2, WireFormat.WireType.LengthDelimited);
            output.WriteString("/game.PingService/Ping");
            output.WriteTag(4, WireFormat.WireType.LengthDelimited);
            output.WriteMessage(Message);
            output.WriteTag(7, WireFormat.WireType.Varint);
            output.WriteBool(true);
        }

        return frame.ToArray();
    }

    public static void SetId(byte[] frame, int id) =>
        (frame[1], frame[2], frame[3], frame[4]) = ((byte)(id | 128), (byte)((id >> 7) | 128), (byte)((id >> 14) | 128), (byte)(id >> 21));
}
