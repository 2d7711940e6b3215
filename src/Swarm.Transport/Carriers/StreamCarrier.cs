using System.Buffers;
using System.Net.Security;
using Swarm.Transport.Buffers;
using Swarm.Transport.Errors;
using Swarm.Transport.Streams;

namespace Swarm.Transport.Carriers;

/// <summary>Reads frames off a byte stream, in whatever pieces they come. A subclass knows where each one ends.</summary>
/// <param name="input">The stream.</param>
/// <param name="surplus">What was read from it already.</param>
internal abstract class StreamCarrier(Stream input, ReadOnlyMemory<byte> surplus) : IFrameCarrier
{
    // An idle connection waits with this much. Waiting with nothing would cost a third system call for each small message.
    private const int IdleBytes = 384;
    private const int ReadBytes = 4096;

    /// <summary>The bot's socket under the stream, for a drop to reset. Null at the server's end.</summary>
    public BotStream? Socket { get; set; }

    public abstract ValueTask Send(ReadOnlyMemory<byte> frame, bool asText);

    public virtual async Task Receive(Func<ReadOnlyMemory<byte>, ValueTask> onFrame)
    {
        var idle = new byte[IdleBytes];
        var unread = surplus;
        PooledBuffer? partial = null;
        while (true)
        {
            while (TryTake(ref unread, out var frame))
            {
                await onFrame(frame).ConfigureAwait(false);
            }

            partial = Keep(unread.Span, partial);
            if (partial is null && input is not BotStream)
            {
                // TLS and pipes hold a large buffer of their own during any read but an empty one.
                _ = await input.ReadAsync(Memory<byte>.Empty).ConfigureAwait(false);
            }

            var read = await input.ReadAsync(partial?.GetMemory(ReadBytes) ?? idle).ConfigureAwait(false);
            if (read == 0)
            {
                throw partial is null
                    ? new ConnectionException(Causes.PeerClosed) { WasOrderly = true }
                    : new ConnectionException($"{Causes.PeerClosed} in the middle of a frame");
            }

            partial?.Advance(read);
            unread = partial?.Written ?? idle.AsMemory(0, read);
        }
    }

    public abstract Task Close();

    public abstract void Dispose();

    /// <summary>Says TLS's own goodbye, without which the peer cannot tell the end from a stream that was cut short.</summary>
    protected static Task EndTls(Stream output) => output is SslStream tls ? tls.ShutdownAsync() : Task.CompletedTask;

    /// <summary>Takes the next whole frame off the front. False when more must be read, which follows at once.</summary>
    protected abstract bool TryTake(ref ReadOnlyMemory<byte> unread, out ReadOnlyMemory<byte> frame);

    private static PooledBuffer? Keep(ReadOnlySpan<byte> unread, PooledBuffer? partial)
    {
        if (unread.IsEmpty)
        {
            partial?.Return();
            return null;
        }

        if (partial is null)
        {
            partial = PooledBuffer.Rent();
            partial.Write(unread);
        }

        partial.KeepLast(unread.Length);
        return partial;
    }
}
