using System.Net;
using System.Threading.Channels;
using Swarm.Transport.Buffers;
using Swarm.Transport.Errors;
using Swarm.Transport.Sessions;

namespace Swarm.Transport.NativeGrpc;

/// <summary>The body of a call whose client streams: its messages, as they are written.</summary>
internal sealed class StreamedRequests(ClientCall call) : HttpContent
{
    // The call's window bounds it.
    private readonly Channel<(byte[] Message, int PayloadBytes)> _queue = Channel.CreateUnbounded<(byte[], int)>();
    private readonly Lock _gate = new();
    private TaskCompletionSource? _emptied;
    private int _unsent;
    private long _lastWriteAt;
    private volatile bool _hasBegun;

    /// <summary>How many messages the bot has written.</summary>
    public long Count { get; private set; }

    public bool IsComplete { get; private set; }

    public TimeSpan SinceLastWrite => TimeSpan.FromMilliseconds(Environment.TickCount64 - Volatile.Read(ref _lastWriteAt));

    public void Add(byte[] message, int payloadBytes)
    {
        Count++;
        Interlocked.Increment(ref _unsent);
        _queue.Writer.TryWrite((message, payloadBytes));
    }

    public void Complete()
    {
        IsComplete = true;
        _queue.Writer.TryComplete();
    }

    /// <summary>Completes when the handler has taken every message.</summary>
    public Task Drain()
    {
        lock (_gate)
        {
            return _unsent == 0 ? Task.CompletedTask : (_emptied ??= new(TaskCreationOptions.RunContinuationsAsynchronously)).Task;
        }
    }

    protected override Task SerializeToStreamAsync(Stream stream, TransportContext? context) =>
        SerializeToStreamAsync(stream, context, CancellationToken.None);

    protected override async Task SerializeToStreamAsync(Stream stream, TransportContext? context, CancellationToken cancellationToken)
    {
        if (_hasBegun)
        {
            // The handler is sending the request again, and the first messages are gone.
            throw new ConnectionException("the server refused the stream after messages had been written to it");
        }

        await stream.FlushAsync(cancellationToken).ConfigureAwait(false);
        call.OnStartSent();
        await foreach (var (message, payloadBytes) in _queue.Reader.ReadAllAsync(cancellationToken).ConfigureAwait(false))
        {
            _hasBegun = true;
            await stream.WriteAsync(message, cancellationToken).ConfigureAwait(false);
            await stream.FlushAsync(cancellationToken).ConfigureAwait(false);
            call.Window!.Grant(SendWindow.CostOf(payloadBytes));
            CountWritten();
        }
    }

    protected override bool TryComputeLength(out long length)
    {
        length = 0;
        return false;
    }

    private void CountWritten()
    {
        lock (_gate)
        {
            _lastWriteAt = Environment.TickCount64;
            if (Interlocked.Decrement(ref _unsent) == 0)
            {
                _emptied?.TrySetResult();
            }
        }
    }
}
