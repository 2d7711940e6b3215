using System.Buffers;
using System.Net.Sockets;
using Swarm.Transport.Polling;

namespace Swarm.Transport.Datagrams;

/// <summary>
/// A UDP socket that a <see cref="Poller"/> watches. It has no buffer while it waits, a datagram costs one system call, and the thread that
/// reads it goes on to deliver it.
/// </summary>
internal sealed class PolledDatagramSocket : DatagramSocket, IPolled, IThreadPoolWorkItem
{
    // A call that fills fewer buffers than it was given shows that the socket is empty.
    private const int Buffers = 2;
    private const int MaxReadsInARow = 16;

    private readonly TaskCompletionSource _ended = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private Descriptor _descriptor;
    private ReaderState _reader;
    private IDatagramReceiver? _receiver;
    private int _sendError;

    public PolledDatagramSocket(Socket socket)
        : base(socket)
    {
        _descriptor = Descriptor.Adopt(socket);
        Poller.Watch(_descriptor.Number, this, Readiness.Readable);
    }

    public override bool TrySend(ReadOnlySpan<byte> datagram)
    {
        Poller.ExpectNews();
        var result = _descriptor.Send(datagram);
        if (result is < 0 and not -Linux.WouldBlock)
        {
            // The system tells of a refusal only once.
            Volatile.Write(ref _sendError, -result);
        }

        return result >= 0;
    }

    // A full buffer is rare, so the wait for room is left to the runtime.
    public override ValueTask Send(ReadOnlyMemory<byte> datagram) =>
        Volatile.Read(ref _sendError) == 0 && TrySend(datagram.Span) ? default
        : Volatile.Read(ref _sendError) is not 0 and var error ? ValueTask.FromException(Linux.ErrorOf(error))
        : base.Send(datagram);

    public override Task ReadInto(IDatagramReceiver receiver)
    {
        _receiver = receiver;
        ReadOn();
        return _ended.Task;
    }

    public override void Close()
    {
        _descriptor.Retire();
        Poller.Forget(_descriptor.Number, this);
        base.Close();
        OnReady(Readiness.Closed);
    }

    public void OnReady(Readiness news)
    {
        if (_reader.NoteNews())
        {
            ReadOn();
        }
    }

    void IThreadPoolWorkItem.Execute()
    {
        // Handlers run when this ends. By then another thread may read on, so one that blocks does not make the socket overflow.
        using var batch = _receiver!.Bot.BeginBatch();
        var buffers = ArrayPool<byte>.Shared.Rent(Buffers * BufferBytes);
        try
        {
            ReadAll(buffers);
        }
        catch (Exception error)
        {
            _ended.SetException(error);
        }

        ArrayPool<byte>.Shared.Return(buffers);
    }

    private void ReadAll(byte[] buffers)
    {
        Span<(int Length, long? ArrivedAt)> datagrams = stackalloc (int, long?)[Buffers];
        for (var reads = 0; reads < MaxReadsInARow; reads++)
        {
            _reader.ForgetNews();
            var count = _descriptor.ReceiveDatagrams(buffers, BufferBytes, datagrams);
            if (count is < 0 and not -Linux.WouldBlock)
            {
                throw Linux.ErrorOf(-count);
            }

            var room = Task.CompletedTask;
            for (var index = 0; index < count; index++)
            {
                ArrivedAt = datagrams[index].ArrivedAt ?? SocketDriver.Unknown;
                var taken = _receiver!.Receive(buffers.AsMemory(index * BufferBytes, datagrams[index].Length));
                room = taken.IsCompletedSuccessfully ? room : taken.AsTask();
            }

            if (!room.IsCompleted)
            {
                room.ConfigureAwait(false).GetAwaiter().UnsafeOnCompleted(ReadOn);
                return;
            }

            if (count < Buffers && _reader.TryWait())
            {
                return;
            }
        }

        ReadOn();
    }

    private void ReadOn() => Poller.Resume(_descriptor.Number, this);
}
