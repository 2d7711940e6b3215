using System.Net.Sockets;
using Swarm.Transport.Streams;

namespace Swarm.Transport.Lending;

/// <summary>Adds the older ways to use a <see cref="NetworkStream"/>: blocking with a timeout, and <c>Begin</c> with <c>End</c>.</summary>
internal abstract class ClassicStream(Stream inner) : ForwardingStream(inner)
{
    public override bool CanTimeout => true;

    public override int ReadTimeout { get; set => field = Checked(value); } = Timeout.Infinite;

    public override int WriteTimeout { get; set => field = Checked(value); } = Timeout.Infinite;

    public override int Read(byte[] buffer, int offset, int count) =>
        ((Task<int>)Block(ReadTimeout, limit => ReadAsync(buffer, offset, count, limit))).Result;

    public override void Write(byte[] buffer, int offset, int count) =>
        Block(WriteTimeout, limit => WriteAsync(buffer, offset, count, limit));

    // A stream's own versions of these four let a pending read hold up every write.
    public override IAsyncResult BeginRead(byte[] buffer, int offset, int count, AsyncCallback? callback, object? state) =>
        TaskToAsyncResult.Begin(ReadAsync(buffer, offset, count, default), callback, state);

    public override int EndRead(IAsyncResult asyncResult) => TaskToAsyncResult.End<int>(asyncResult);

    public override IAsyncResult BeginWrite(byte[] buffer, int offset, int count, AsyncCallback? callback, object? state) =>
        TaskToAsyncResult.Begin(WriteAsync(buffer, offset, count, default), callback, state);

    public override void EndWrite(IAsyncResult asyncResult) => TaskToAsyncResult.End(asyncResult);

    private static int Checked(int milliseconds) => milliseconds is > 0 or Timeout.Infinite
        ? milliseconds
        : throw new ArgumentOutOfRangeException(nameof(milliseconds), milliseconds, "A timeout is positive, or Timeout.Infinite.");

    private static Task Block(int timeoutMs, Func<CancellationToken, Task> start)
    {
        using var limit = new CancellationTokenSource(timeoutMs);
        try
        {
            var task = start(limit.Token);
            task.GetAwaiter().GetResult();
            return task;
        }
        catch (OperationCanceledException)
        {
            var timedOut = new SocketException((int)SocketError.TimedOut);
            throw new IOException(timedOut.Message, timedOut);
        }
    }
}
