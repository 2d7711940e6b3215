using Swarm.Abstractions;
using Swarm.Threading;
using Swarm.Transport.Errors;
using Swarm.Transport.Sessions;

namespace Swarm.Transport.Messages;

/// <summary>
/// Takes a connection's frames through its codec and the bot's faults to the scheduler, and tells answers from pushes. It is its own inbox
/// item, posted once for each message in its queue, so that a message costs no object.
/// </summary>
/// <param name="session">The connection.</param>
/// <param name="codec">Its codec.</param>
/// <param name="coding">Held around every use of the codec.</param>
/// <param name="send">Sends what the codec answers by itself.</param>
/// <param name="lose">Ends the connection.</param>
internal sealed class MessageReader<TSend, TReceive>(
    Session session, MessageCodec<TSend, TReceive> codec, Lock coding, Action<TSend> send, Action<Exception> lose) : IInboxItem
    where TSend : class
    where TReceive : class
{
    private readonly BotWire _bot = session.Bot;
    private List<PendingRequest<TReceive>>? _requests;
    private SlimQueue<Arrival> _arrivals;
    private SpinLock _gate = new(enableThreadOwnerTracking: false);
    private Operation? _lastPush;
    private DatagramLane? _datagramLane;

    public MessageSubscriber<TReceive> Subscriber { get; } = new(session.Bot);

    /// <summary>Called under the codec's lock, before the request can leave.</summary>
    public void Await(PendingRequest<TReceive> request)
    {
        (_requests ??= []).RemoveAll(static other => other.Ending is not null);
        _requests.Add(request);
    }

    /// <param name="frame">Valid only during the call.</param>
    /// <param name="bytes">Its size on the wire.</param>
    public void Take(ReadOnlyMemory<byte> frame, int bytes)
    {
        var faults = _bot.Faults;
        if (faults is not null && session.Endpoint.IsDatagram)
        {
            Disturb(faults, frame.ToArray());
        }
        else
        {
            Route(frame, bytes, faults is null ? null : session.Downlink(faults));
        }
    }

    public void Deliver()
    {
        Arrival arrival;
        using (new SpinHold(ref _gate))
        {
            _arrivals.TryDequeue(out arrival);
        }

        var (row, message, bytes, request) = arrival;
        if (request is null)
        {
            _bot.ReportPush(row, message, bytes, arrival.At, arrival.Injected);
        }
        else
        {
            request.Report(message, session.Runtime.Classifier.ErrorIn(message, request.Operation, _bot));
        }

        AnswerByCodec(message);
        Subscriber.Deliver(row, message, bytes, arrival.At, isWorthKeeping: request is null);
        request?.Resume(message);
    }

    // A datagram is lost before the codec sees it, or a codec that acknowledges would acknowledge it.
    private void Disturb(WireFaults faults, byte[] datagram)
    {
        var lane = _datagramLane ??= faults.OpenDatagramLane(MessageKind.Push);
        lane.Disturb(() => Route(datagram, datagram.Length, lane.Delay));
    }

    private void Route(ReadOnlyMemory<byte> frame, int bytes, FaultLane? lane)
    {
        if (Decode(frame, bytes) is not { } arrival)
        {
            _bot.CountBytes(session.Endpoint.Connect, 0, bytes);
        }
        else if (lane is null)
        {
            Arrive(arrival, 0);
        }
        else
        {
            Delay(lane, arrival);
        }
    }

    private void Delay(FaultLane lane, Arrival arrival) => lane.Pass(
        arrival.Request is null ? MessageKind.Push : MessageKind.Reply,
        (arrival.Request?.Operation ?? arrival.Row).Name,
        arrival.Bytes,
        injected => Arrive(arrival, injected));

    private Arrival? Decode(ReadOnlyMemory<byte> frame, int bytes)
    {
        try
        {
            lock (coding)
            {
                return codec.Decode(frame) is { } message
                    ? new(RowOf(message), message, bytes, Claim(message))
                    : null;
            }
        }
        catch (Exception error)
        {
            lose(ConnectionException.Malformed(error));
            return null;
        }
    }

    private Operation RowOf(TReceive push) => session.Runtime.Names.Of(OperationKind.Push, codec.NameOfPush(push), ref _lastPush);

    private PendingRequest<TReceive>? Claim(TReceive message)
    {
        for (var index = 0; index < _requests?.Count; index++)
        {
            if (_requests[index] is var request && request.IsAnsweredBy(message))
            {
                _requests.RemoveAt(index);
                return request;
            }
        }

        return null;
    }

    private void Arrive(Arrival arrival, long injected)
    {
        if (session.HasEnded)
        {
            return;
        }

        // An answer that comes too late for its request is a push like any other.
        var now = session.ArrivedAt;
        var request = arrival.Request?.TrySucceed(now) == true ? arrival.Request : null;
        request?.BytesReceived = arrival.Bytes;
        request?.InjectedDelay += injected;
        using (new SpinHold(ref _gate))
        {
            _arrivals.Enqueue(arrival with { Request = request, At = now, Injected = injected });
        }

        _bot.Post(this, now);
    }

    private void AnswerByCodec(TReceive message)
    {
        try
        {
            TSend? answer;
            lock (coding)
            {
                answer = session.HasEnded ? null : codec.Answer(message);
            }

            if (answer is not null)
            {
                send(answer);
            }
        }
        catch (Exception error)
        {
            lose(new ConnectionException($"the codec could not answer a message: {error.Message}", error));
        }
    }

    private readonly record struct Arrival(Operation Row, TReceive Message, int Bytes, PendingRequest<TReceive>? Request)
    {
        public long At { get; init; }

        public long Injected { get; init; }
    }
}
