namespace Swarm.Transport.Buffers;

/// <summary>Serves a stream's reads from bytes that are at hand.</summary>
internal static class UnreadBytes
{
    /// <summary>Moves as many as fit from the front of <paramref name="unread"/>, and says how many that were.</summary>
    public static int MoveTo(this ref ReadOnlyMemory<byte> unread, Memory<byte> buffer)
    {
        var count = Math.Min(buffer.Length, unread.Length);
        unread[..count].CopyTo(buffer);
        unread = unread[count..];
        return count;
    }
}
