using System.Buffers;
using Swarm.Abstractions;
using Swarm.Transport.Buffers;
using Swarm.Transport.Carriers;
using Swarm.Transport.Datagrams;
using Swarm.Transport.Errors;

namespace Swarm.Transport.Messages;

/// <summary>Takes a connection's encoded messages through the bot's faults to its carrier, and counts each send when it has left.</summary>
internal sealed class MessageSender
{
    private const int MaxUnsentBytes = 64 << 20;

    private readonly BotWire _bot;
    private readonly DatagramCarrier? _datagrams;
    private readonly FrameSender _frames;
    private readonly Action<Exception> _failed;
    private readonly Action _written;

    // The messages whose writing is still to be reported, oldest first: in the bot's faults, then with the carrier.
    private readonly Queue<Outgoing> _delayed = new();
    private readonly Queue<Outgoing> _writing = new(1);
    private long _unsentBytes;
    private bool _hasMetBlackHole;
    private Ending? _ending;
    private FaultLane? _lane;
    private DatagramLane? _datagramLane;

    public MessageSender(BotWire bot, IFrameCarrier carrier, bool asText, Action<Exception> failed)
    {
        (_bot, _datagrams, _failed, _written) = (bot, carrier as DatagramCarrier, failed, OnWritten);
        _frames = new FrameSender(carrier, asText, long.MaxValue, failed);
    }

    /// <summary>Whether so much is unsent that the next sender should wait.</summary>
    public bool IsFull => Volatile.Read(ref _unsentBytes) >= SendWindow.InitialBytes;

    /// <summary>Sends a datagram past the queues, if they are empty and no fault is in its way. It then takes the buffer over.</summary>
    public bool TrySendNow(PooledBuffer frame, in Outgoing message)
    {
        if (_datagrams is null || Volatile.Read(ref _unsentBytes) > 0 || _bot.Faults is not null || !_datagrams.TrySend(frame.Written.Span))
        {
            return false;
        }

        frame.Return();
        Report(message, Ending.Ok);
        return true;
    }

    /// <summary>Takes the buffer over. One thread at a time may call it, and calls <see cref="Flush"/> afterwards.</summary>
    public void Enqueue(PooledBuffer frame, in Outgoing message)
    {
        if (Volatile.Read(ref _unsentBytes) > MaxUnsentBytes)
        {
            _failed(new ConnectionException($"the peer is not reading: more than {MaxUnsentBytes} bytes wait to be sent"));
        }

        if (_bot.Faults is not { } faults)
        {
            Write(frame, message);
        }
        else if (_datagrams is not null)
        {
            DisturbDatagram(faults, frame, message);
        }
        else
        {
            Delay(faults, frame, message);
        }
    }

    public void Flush() => _frames.Flush();

    /// <summary>Completes when all that the bot has sent has been written, with no more regard for delays and holds.</summary>
    public async Task Drain()
    {
        // The end of a bot lifts its black hole, which must not let out what that has swallowed.
        if ((_lane ?? _datagramLane?.Delay) is { } lane && !(_bot.HasEnded && _hasMetBlackHole))
        {
            await lane.Flush().ConfigureAwait(false);
        }

        await _frames.Drain().ConfigureAwait(false);
    }

    /// <summary>Counts the sends that will now never leave.</summary>
    public void End(Ending ending)
    {
        Outgoing[] unsent;
        lock (_writing)
        {
            (_ending, unsent) = (_ending ?? ending, [.. _writing, .. _delayed]);
            _writing.Clear();
            _delayed.Clear();
        }

        foreach (var message in unsent)
        {
            Report(message, ending);
        }
    }

    // A datagram has left the bot once it is in the network, whatever becomes of it there.
    private void DisturbDatagram(WireFaults faults, PooledBuffer frame, Outgoing message)
    {
        var datagram = frame.Written.ToArray();
        frame.Return();
        Report(message, Ending.Ok);
        var lane = _datagramLane ??= faults.OpenDatagramLane(MessageKind.Request);
        lane.Disturb(() => lane.Delay.Pass(MessageKind.Request, message.Row.Name, datagram.Length, injected =>
        {
            var copy = PooledBuffer.Rent();
            copy.Write(datagram);
            Write(copy, message with { Injected = injected, IsReported = true });
            Flush();
        }));
    }

    private void Delay(WireFaults faults, PooledBuffer frame, Outgoing message)
    {
        lock (_writing)
        {
            _delayed.Enqueue(message);
            _unsentBytes += SendWindow.CostOf(message.Bytes);
        }

        _hasMetBlackHole = !faults.Reachable.IsCompleted;
        (_lane ??= faults.OpenLane()).Pass(MessageKind.Request, message.Row.Name, message.Bytes, injected =>
        {
            lock (_writing)
            {
                if (_delayed.TryDequeue(out _))
                {
                    _unsentBytes -= SendWindow.CostOf(message.Bytes);
                    Write(frame, message with { Injected = injected });
                }
            }

            Flush();
        });
    }

    private void Write(PooledBuffer frame, in Outgoing message)
    {
        Ending? ending;
        lock (_writing)
        {
            ending = _ending;
            if (ending is null)
            {
                if (message.Exchange is { HasLeft: false } exchange)
                {
                    (exchange.InjectedDelay, exchange.HasLeft) = (message.Injected, true);
                }

                _writing.Enqueue(message);
                _unsentBytes += SendWindow.CostOf(message.Bytes);
                _frames.Enqueue(frame, _written);
                return;
            }
        }

        frame.Return();
        Report(message, ending);
    }

    private void OnWritten()
    {
        Outgoing message;
        lock (_writing)
        {
            if (!_writing.TryDequeue(out message))
            {
                return;
            }

            _unsentBytes -= SendWindow.CostOf(message.Bytes);
        }

        Report(message, Ending.Ok);
    }

    private void Report(in Outgoing message, Ending ending)
    {
        if (message is { IsReported: false, Exchange: null })
        {
            _bot.ReportSend(message.Row, message.Start, message.Bytes, ending, message.Injected);
        }
        else if (message is { IsReported: false, Exchange: AwaitedSend send })
        {
            send.Abandon(ending);
        }
    }
}
