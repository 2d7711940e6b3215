using Swarm.Threading;
using Swarm.Transport.Buffers;
using Swarm.Transport.Errors;

namespace Swarm.Transport.Carriers;

/// <summary>Sends frames one at a time, in the order queued. When the line is free, the caller's own thread does the sending.</summary>
/// <param name="connection">Where frames go.</param>
/// <param name="asText">Whether they are text.</param>
/// <param name="maxUnsentBytes">A peer that lets more than this pile up has its connection failed.</param>
/// <param name="failed">Hears the first failure. Later frames are discarded.</param>
internal sealed class FrameSender(IFrameCarrier connection, bool asText, long maxUnsentBytes, Action<Exception> failed)
{
    private readonly Queue<(PooledBuffer Frame, Action? Sent)> _queue = new(1);
    private SpinLock _gate = new(enableThreadOwnerTracking: false);
    private TaskCompletionSource? _emptied;
    private long _unsentBytes;
    private bool _sending;
    private bool _overflowed;
    private bool _broken;

    /// <summary>Takes the buffer over. It is safe under a lock; call <see cref="Flush"/> afterwards, outside it.</summary>
    public void Enqueue(PooledBuffer frame, Action? sent = null)
    {
        using (new SpinHold(ref _gate))
        {
            _overflowed |= _unsentBytes > maxUnsentBytes;
            if (_overflowed || _broken)
            {
                frame.Return();
                return;
            }

            _unsentBytes += SendWindow.CostOf(frame.Length);
            _queue.Enqueue((frame, sent));
        }
    }

    /// <summary>Like <see cref="Enqueue"/> and <see cref="Flush"/>, but a frame that finds the line free never enters the queue.</summary>
    public void Send(PooledBuffer frame)
    {
        bool isFree;
        using (new SpinHold(ref _gate))
        {
            isFree = !_sending && !_broken && _queue.Count == 0;
            _sending |= isFree;
        }

        if (isFree)
        {
            _ = SendAll((frame, null));
            return;
        }

        Enqueue(frame);
        Flush();
    }

    public void Flush()
    {
        if (_overflowed)
        {
            Fail(new ConnectionException($"the peer is not reading: more than {maxUnsentBytes} bytes wait to be sent"));
        }
        else if (TryTake(isSender: false, out var first))
        {
            _ = SendAll(first);
        }
    }

    /// <summary>Completes when all that was queued has been sent, or sending has failed.</summary>
    public Task Drain()
    {
        using (new SpinHold(ref _gate))
        {
            return _broken || (!_sending && _queue.Count == 0)
                ? Task.CompletedTask
                : (_emptied ??= new(TaskCreationOptions.RunContinuationsAsynchronously)).Task;
        }
    }

    private async Task SendAll((PooledBuffer Frame, Action? Sent) next)
    {
        try
        {
            do
            {
                await Write(next.Frame).ConfigureAwait(false);
                next.Frame.Return();
                next.Sent?.Invoke();
            }
            while (TryTake(isSender: true, out next));
        }
        catch (Exception error)
        {
            Fail(error);
        }
    }

    private ValueTask Write(PooledBuffer frame) =>
        frame.IsPacked ? ((IPackingCarrier)connection).SendPacked(frame.Written, asText) : connection.Send(frame.Written, asText);

    private bool TryTake(bool isSender, out (PooledBuffer Frame, Action? Sent) next)
    {
        using (new SpinHold(ref _gate))
        {
            next = default;
            if (_sending && !isSender)
            {
                return false;
            }

            _sending = _queue.TryDequeue(out next);
            _unsentBytes -= _sending ? SendWindow.CostOf(next.Frame.Length) : 0;
            if (!_sending)
            {
                _emptied?.SetResult();
                _emptied = null;
            }

            return _sending;
        }
    }

    private void Fail(Exception error)
    {
        using (new SpinHold(ref _gate))
        {
            if (_broken)
            {
                return;
            }

            _broken = true;
            _queue.Clear();
            _emptied?.SetResult();
            _emptied = null;
        }

        failed(error);
    }
}
