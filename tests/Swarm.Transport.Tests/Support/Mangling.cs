using System.Net.WebSockets;
using CsCheck;
using Google.Protobuf;

namespace Swarm.Transport.Tests.Support;

/// <summary>Spoils valid conversations, the same way in every run.</summary>
internal static class Mangling
{
    /// <summary>The frames in any order, with repeats, some cut short, changed in a byte or replaced by noise.</summary>
    public static IEnumerable<byte[][]> Samples(params IMessage[] valid)
    {
        var whole = Gen.Int[0, valid.Length - 1].Select(index => valid[index].ToByteArray());
        var cut = whole.Select(Gen.Int[0, 100], (frame, at) => frame[..(at % frame.Length)]);
        var changed = whole.Select(
            Gen.Int[0, 100],
            Gen.Byte,
            (frame, at, value) => frame.Select((old, index) => index == at % frame.Length ? value : old).ToArray());
        var conversations = Gen.Frequency((10, whole), (1, cut), (2, changed), (1, Gen.Byte.Array[0, 40])).Array[1, 12];
        var random = new PCG(1, 20261);
        return Enumerable.Range(0, 100).Select(_ => conversations.Generate(random, null, out var _));
    }

    public static async Task SendUntilCut(WebSocket socket, byte[][] frames)
    {
        try
        {
            foreach (var frame in frames)
            {
                await socket.Send(frame);
            }

            await socket.CloseAsync(WebSocketCloseStatus.NormalClosure, null, default).Soon();
        }
        catch (WebSocketException)
        {
            // The other side may end the connection at the first bad frame.
        }
    }
}
