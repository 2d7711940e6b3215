using System.Buffers.Binary;
using System.Threading.Channels;
using Swarm.Cluster.Protocol;
using Swarm.Core.Timing;

namespace Swarm.Cluster.Ssh.Link;

/// <summary>
/// Frames over the standard input and output of an SSH session. A link that is cut gives no sign by itself, so both ends send
/// heartbeats, and close the link when the other has been silent for <see cref="Timing.Silence"/>.
/// </summary>
internal sealed class FrameLink : IDisposable
{
    public const int MaxBodyBytes = 1 << 20;

    /// <summary>How much of a connection or file goes into one frame, so that none keeps the others waiting for long.</summary>
    public const int PartBytes = 16 * 1024;

    private const int HeaderBytes = 9;
    private const int MaxUnsent = 64;

    private readonly Channel<Frame> _unsent = Channel.CreateBounded<Frame>(MaxUnsent);
    private readonly TaskCompletionSource<string> _closed = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly ITimer _timer;

    // Beats are counted and not timed, so that a stall of this process is not taken for the other's silence.
    private int _beatsLeft;

    /// <param name="output">Takes this end's frames.</param>
    /// <param name="firstWait">How long the other end may take to say its first word.</param>
    /// <param name="time">Times the heartbeats.</param>
    public FrameLink(Stream output, TimeSpan firstWait, TimeProvider time)
    {
        _beatsLeft = BeatsIn(firstWait);
        _timer = time.CreateTimer(_ => Beat(), null, Timing.Heartbeat, Timing.Heartbeat);
        Pump(() => Write(output));
    }

    /// <summary>Completes with the cause, as a clause.</summary>
    public Task<string> Closed => _closed.Task;

    /// <summary>Hands over the other end's frames in order, on a thread of its own. If the handler throws, the link closes.</summary>
    public void Listen(Stream input, Action<Frame> handle) => Pump(() => Read(input, handle));

    /// <summary>Completes when there is room for the frame. Once the link is closed, frames are dropped.</summary>
    public async Task Send(Frame frame)
    {
        while (!_unsent.Writer.TryWrite(frame) && await _unsent.Writer.WaitToWriteAsync())
        {
        }
    }

    public void Dispose()
    {
        _timer.Dispose();
        Close("it was closed");
    }

    private static int BeatsIn(TimeSpan time) => (int)Math.Min(time / Timing.Heartbeat, int.MaxValue);

    private void Beat()
    {
        _unsent.Writer.TryWrite(new Frame(FrameKind.Heartbeat));
        if (Interlocked.Decrement(ref _beatsLeft) < 0)
        {
            Close("it fell silent");
        }
    }

    private void Close(string cause)
    {
        _closed.TrySetResult(cause);
        _unsent.Writer.TryComplete();
    }

    private void Pump(Action work) => _ = DedicatedThread.Run(() =>
    {
        try
        {
            work();
        }
        catch (Exception error)
        {
            Close(error is EndOfStreamException ? "the connection ended" : error.Message.TrimEnd('.'));
        }
    });

    private void Write(Stream output)
    {
        var header = new byte[HeaderBytes];
        var buffer = new BufferedStream(output, 4 * PartBytes);
        while (_unsent.Reader.WaitToReadAsync().AsTask().GetAwaiter().GetResult())
        {
            while (_unsent.Reader.TryRead(out var frame))
            {
                header[0] = (byte)frame.Kind;
                BinaryPrimitives.WriteInt32LittleEndian(header.AsSpan(1), frame.Channel);
                BinaryPrimitives.WriteInt32LittleEndian(header.AsSpan(5), frame.Body.Length);
                buffer.Write(header);
                buffer.Write(frame.Body.Span);
            }

            buffer.Flush();
        }
    }

    private void Read(Stream input, Action<Frame> handle)
    {
        var header = new byte[HeaderBytes];
        while (!Closed.IsCompleted)
        {
            input.ReadExactly(header);
            var (kind, length) = ((FrameKind)header[0], BinaryPrimitives.ReadUInt32LittleEndian(header.AsSpan(5)));
            if (!Enum.IsDefined(kind) || length > MaxBodyBytes)
            {
                throw new InvalidDataException("something other than Swarm wrote to the session, such as a job that the login started");
            }

            var body = new byte[length];
            input.ReadExactly(body);
            Volatile.Write(ref _beatsLeft, BeatsIn(Timing.Silence));
            handle(new Frame(kind, BinaryPrimitives.ReadInt32LittleEndian(header.AsSpan(1)), body));
        }
    }
}
