using System.Buffers.Binary;
using System.Text.Json;
using Swarm.Results;

namespace Swarm.Cluster.Protocol;

/// <summary>
/// What is said on a line, which is a connection to a silo's gateway for <see cref="RunCall"/>s alone. After the greeting, calls and
/// answers take turns, each as its length and its JSON.
/// </summary>
internal static class LineFormat
{
    public const int HeaderBytes = sizeof(int);

    // As much as Orleans takes in one message.
    private const int LongestMessage = 100 * 1024 * 1024;

    /// <summary>An Orleans client begins with the length of a short preamble, so it never begins with this.</summary>
    public static ReadOnlySpan<byte> Greeting => "LINE"u8;

    public static byte[] Pack<T>(T message)
    {
        byte[] packed = [.. new byte[HeaderBytes], .. JsonSerializer.SerializeToUtf8Bytes(message, ResultJson.Compact)];
        BinaryPrimitives.WriteInt32LittleEndian(packed, packed.Length - HeaderBytes);
        return packed;
    }

    /// <summary>Makes room for the message that follows a header.</summary>
    public static byte[] BufferFor(byte[] header) =>
        BinaryPrimitives.ReadInt32LittleEndian(header) is > 0 and <= LongestMessage and var length
            ? new byte[length]
            : throw new IOException($"A message on a line must have 1 to {LongestMessage} bytes.");

    public static T Unpack<T>(byte[] body) => JsonSerializer.Deserialize<T>(body, ResultJson.Compact)!;
}
