namespace Swarm;

/// <summary>
/// For a message codec whose protocol marks the end of a frame on TCP in its own way. The codec then writes and reads whole frames, with
/// their lengths or delimiters. Without it, each frame travels behind its length as four big-endian bytes.
/// </summary>
public interface IStreamFraming
{
    /// <summary>The length of the first frame, or 0 if more must arrive to tell. Called from any thread, and must change nothing.</summary>
    /// <param name="unread">What has arrived, which is never empty. It may hold a part of a frame, or several frames.</param>
    int MeasureFrame(ReadOnlySpan<byte> unread);
}
