using System.Net;
using System.Net.Sockets;
using System.Threading.Tasks.Sources;

namespace Swarm.Transport.Polling;

/// <summary>
/// A TCP socket that a <see cref="Poller"/> watches. A call on it costs two system calls, and the kernel says when its reply arrived, so
/// the time that the reply then waits for a thread is not taken for the backend's.
/// </summary>
internal sealed class PolledSocket : SocketDriver, IPolled, IThreadPoolWorkItem, IValueTaskSource<int>
{
    private const Readiness Ended = Readiness.Failed | Readiness.Closed | Readiness.PeerStoppedSending;

    private Descriptor _descriptor;
    private ReaderState _reader;
    private ManualResetValueTaskSourceCore<int> _read;
    private Memory<byte> _buffer;
    private CancellationTokenRegistration _readCancellation;
    private CancellationToken _readToken;
    private TaskCompletionSource? _writable;
    private bool _isDrained;
    private volatile bool _mayHaveEnded;

    public PolledSocket(Socket socket)
        : base(socket) => _descriptor = Descriptor.Adopt(socket);

    public override async ValueTask Connect(IPEndPoint remote, CancellationToken cancellation)
    {
        var address = remote.Serialize();
        var isOpen = TryConnect(address);
        Poller.Watch(_descriptor.Number, this, Readiness.Readable | Readiness.PeerStoppedSending | Readiness.Writable);
        for (var writable = Task.CompletedTask; !isOpen; isOpen = TryConnect(address))
        {
            await writable.WaitAsync(cancellation).ConfigureAwait(false);
            writable = NextWritable();
        }

        _writable = null;
    }

    public override ValueTask<int> Read(Memory<byte> buffer, CancellationToken cancellation)
    {
        (_buffer, _readToken) = (buffer, cancellation);

        // After a short read the socket is empty until the poller says otherwise, and asking anyway would be a third system call.
        var isEmpty = _isDrained && !_reader.HasNews && !ReadsEagerly && !cancellation.IsCancellationRequested;
        if (!isEmpty && TryRead(out var count, out var error))
        {
            _buffer = default;
            return error is null ? new(count) : ValueTask.FromException<int>(error);
        }

        _read.Reset();
        var pending = new ValueTask<int>(this, _read.Version);
        _readCancellation = cancellation.UnsafeRegister(static socket => ((PolledSocket)socket!).WakeReader(), this);
        if (!_reader.TryWait())
        {
            FinishRead(hasNews: false);
        }

        return pending;
    }

    public override ValueTask Write(ReadOnlyMemory<byte> bytes, CancellationToken cancellation) =>
        cancellation.IsCancellationRequested ? ValueTask.FromCanceled(cancellation)
        : !TryWrite(ref bytes, out var error) ? WriteRest(bytes, cancellation)
        : error is null ? default
        : ValueTask.FromException(error);

    public override void Close(bool resets)
    {
        _descriptor.Retire();
        Poller.Forget(_descriptor.Number, this);
        base.Close(resets);
        OnReady(Ended);
    }

    public void OnReady(Readiness news)
    {
        // The end may come along with the last bytes, and then no later news tells of it.
        if ((news & Ended) != 0)
        {
            _mayHaveEnded = true;
        }

        if ((news & (Readiness.Readable | Ended)) != 0)
        {
            WakeReader();
        }

        if ((news & (Readiness.Writable | Ended)) != 0 && Volatile.Read(ref _writable) is not null)
        {
            Interlocked.Exchange(ref _writable, null)?.SetResult();
        }
    }

    void IThreadPoolWorkItem.Execute() => FinishRead(hasNews: true);

    int IValueTaskSource<int>.GetResult(short token) => _read.GetResult(token);

    ValueTaskSourceStatus IValueTaskSource<int>.GetStatus(short token) => _read.GetStatus(token);

    void IValueTaskSource<int>.OnCompleted(Action<object?> resume, object? state, short token, ValueTaskSourceOnCompletedFlags flags) =>
        _read.OnCompleted(resume, state, token, flags);

    // Asked again, it gives the outcome of the connect that is under way.
    private bool TryConnect(SocketAddress address) => (-_descriptor.Connect(address)) switch
    {
        0 => true,
        Linux.Connecting or Linux.AlreadyConnecting => false,
        var error => throw Linux.ErrorOf(error),
    };

    private void WakeReader()
    {
        if (_reader.NoteNews())
        {
            Poller.Resume(_descriptor.Number, this);
        }
    }

    private void FinishRead(bool hasNews)
    {
        var (count, error) = (0, (Exception?)null);
        var isAnswered = hasNews && _buffer.IsEmpty && !_readToken.IsCancellationRequested && !_descriptor.IsRetired;
        while (!isAnswered && !TryRead(out count, out error))
        {
            if (_reader.TryWait())
            {
                return;
            }
        }

        _readCancellation.Unregister();
        (_buffer, _readCancellation) = (default, default);
        if (error is null)
        {
            _read.SetResult(count);
        }
        else
        {
            _read.SetException(error);
        }
    }

    private bool TryRead(out int count, out Exception? error)
    {
        _reader.ForgetNews();
        if (_readToken.IsCancellationRequested)
        {
            (count, error, _isDrained) = (0, new OperationCanceledException(_readToken), false);
            return true;
        }

        var result = _descriptor.Receive(_buffer.IsEmpty ? [0] : _buffer.Span, _buffer.IsEmpty ? Linux.Peek : 0, out var arrivedAt);
        (count, error) = (Math.Clamp(result, 0, _buffer.Length), ErrorIn(result));
        ArrivedAt = result == -Linux.WouldBlock ? ArrivedAt : arrivedAt ?? Unknown;
        _isDrained = result > 0 && result < _buffer.Length && !_mayHaveEnded;
        return result != -Linux.WouldBlock;
    }

    private bool TryWrite(ref ReadOnlyMemory<byte> bytes, out Exception? error)
    {
        var sent = _descriptor.Send(bytes.Span);
        error = ErrorIn(sent);
        bytes = bytes[Math.Max(sent, 0)..];
        return error is not null || (sent >= 0 && bytes.IsEmpty);
    }

    private async ValueTask WriteRest(ReadOnlyMemory<byte> bytes, CancellationToken cancellation)
    {
        Exception? error;
        for (var writable = NextWritable(); !TryWrite(ref bytes, out error); writable = NextWritable())
        {
            await writable.WaitAsync(cancellation).ConfigureAwait(false);
        }

        _writable = error is null ? null : throw error;
    }

    // It is asked for before each attempt, so that news between the attempt and the wait is not lost.
    private Task NextWritable()
    {
        var writable = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
        Interlocked.Exchange(ref _writable, writable);
        return writable.Task;
    }

    private static IOException? ErrorIn(int result) => result is >= 0 or -Linux.WouldBlock ? null : Failure(Linux.ErrorOf(-result));

    private static IOException Failure(SocketException error) => new(error.Message, error);
}
