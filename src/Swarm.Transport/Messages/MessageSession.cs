using System.Diagnostics;
using Swarm.Abstractions;
using Swarm.Transport.Buffers;
using Swarm.Transport.Carriers;
using Swarm.Transport.Configuration;
using Swarm.Transport.Cookies;
using Swarm.Transport.Datagrams;
using Swarm.Transport.Errors;
using Swarm.Transport.Frames;
using Swarm.Transport.Hosting;
using Swarm.Transport.Sessions;

namespace Swarm.Transport.Messages;

/// <summary>One life of a connection that carries the messages of a user's codec, on a WebSocket, TCP or UDP.</summary>
internal sealed class MessageSession<TSend, TReceive> : CarrierSession
    where TSend : class
    where TReceive : class
{
    private readonly Lock _coding = new();
    private readonly MessageCodec<TSend, TReceive> _codec;
    private readonly MessageReader<TSend, TReceive> _reader;
    private readonly CookieJar _cookies;
    private Dictionary<string, string>? _handshake;
    private MessageSender? _sender;
    private IDisposable? _atHand;
    private Operation? _lastSend;
    private bool _hasReportedAbsence;

    public MessageSession(
        BotWire bot,
        TransportRuntime runtime,
        Endpoint endpoint,
        Dictionary<string, string> handshake,
        CookieJar cookies,
        MessageCodec<TSend, TReceive> codec)
        : base(bot, runtime, endpoint)
    {
        (_codec, _handshake, _cookies) = (codec, handshake, cookies);
        _reader = new(this, codec, _coding, answer => _ = Send(answer), Lose);
    }

    public MessageSubscriber<TReceive> Subscriber => _reader.Subscriber;

    public override bool CarriesCalls => false;

    public Task Send(TSend message)
    {
        ArgumentNullException.ThrowIfNull(message);
        AwaitedSend? awaited = null;
        lock (_coding)
        {
            var row = Runtime.Names.Of(OperationKind.Send, _codec.NameOfSend(message), ref _lastSend);
            var obstacle = Encode(message, out var frame);
            if (obstacle is null && !_sender!.IsFull)
            {
                var outgoing = new Outgoing(row, Bot.BeginSend(row, message, frame.Length), frame.Length, null);
                if (_sender.TrySendNow(frame, outgoing))
                {
                    return Task.CompletedTask;
                }

                _sender.Enqueue(frame, outgoing);
            }
            else
            {
                Start(awaited = new AwaitedSend(Bot, row, Calls, Runtime.Options.CallTimeout), message, frame, obstacle);
            }
        }

        _sender!.Flush();
        return awaited?.Sent ?? Task.CompletedTask;
    }

    public Task<TReceive> Request(TSend message, Func<TReceive, bool> isAnswer, TimeSpan? timeout, CancellationToken cancellation)
    {
        ArgumentNullException.ThrowIfNull(message);
        PendingRequest<TReceive> request;
        lock (_coding)
        {
            var row = Runtime.Names.Of(OperationKind.Call, _codec.NameOfSend(message));
            request = new(Bot, row, Calls, timeout ?? Runtime.Options.CallTimeout, isAnswer);
            _reader.Await(request);
            var obstacle = Encode(message, out var frame);
            Start(request, message, frame, obstacle, cancellation);
        }

        _sender!.Flush();
        return request.Answer;
    }

    /// <summary>For an open connection, whose messages come through <paramref name="connection"/>.</summary>
    public void KeepAtHand(object connection)
    {
        if (Carrier is DatagramCarrier carrier)
        {
#pragma warning disable CS9216 // Nobody locks on a part.
            _atHand = Bot.KeepAtHand([connection, _codec, this, _coding, Bot, _sender, _reader, Subscriber, .. carrier.Parts]);
#pragma warning restore CS9216
            if (HasEnded)
            {
                _atHand.Dispose();
            }
        }
    }

    public Task Close() => Leave(Endings.Disconnected);

    protected override async Task Open(CancellationToken cancellation)
    {
        Carrier = Endpoint.IsDatagram
            ? new DatagramCarrier(
                await Runtime.Dialer.DialDatagrams(Endpoint, Bot, cancellation).ConfigureAwait(false),
                Bot,
                _codec.ExpectsMessages ? Runtime.Options.ConnectTimeout : null)
            : await CarrierFactory.Open(Endpoint, Bot, Runtime, _handshake!, _cookies, _codec as IStreamFraming, cancellation)
                .ConfigureAwait(false);
        _sender = new MessageSender(Bot, Carrier, _codec.SendsText, OnSendFailed);
        _handshake = null;
    }

    protected override void Transmit(ClientCall call, in OutgoingFrame frame) =>
        throw new UnreachableException("Its connection refuses calls.");

    protected override void Route(ReadOnlyMemory<byte> bytes) => _reader.Take(bytes, Carrier!.WireBytesOf(bytes));

    protected override void OnCarrierFailed() => ReportAbsence();

    protected override async Task SayGoodbye(ClientCall[] open)
    {
        await BoundedWait.IgnoringErrors(PatienceAfterWrites, CloseCarrier(_sender!.Drain())).ConfigureAwait(false);
        ReportAbsence();
    }

    protected override void Abort()
    {
        base.Abort();
        _atHand?.Dispose();
        _sender?.End(EndedBy!);
        Bot.Post(Subscriber.End);
    }

    private void Start(Exchange exchange, TSend message, PooledBuffer frame, Ending? obstacle, CancellationToken cancellation = default)
    {
        exchange.Open(message, frame.Length, Id);
        (exchange as PendingRequest<TReceive>)?.Cancellation = exchange.AbandonOn(cancellation);

        // The connection may have ended since the obstacles were looked for, and not have seen this exchange.
        if ((obstacle ?? EndedBy) is { } ending)
        {
            exchange.Abandon(ending);
        }

        if (exchange.Ending is null)
        {
            _sender!.Enqueue(frame, new Outgoing(exchange.Operation, exchange.Start, frame.Length, exchange));
        }
        else
        {
            frame.Return();
        }
    }

    /// <summary>Returns what keeps the message from being sent, or null.</summary>
    private Ending? Encode(TSend message, out PooledBuffer frame)
    {
        frame = PooledBuffer.Rent();
        if (EndedBy is { } ending)
        {
            return TooLate(ending);
        }

        try
        {
            _codec.Encode(message, frame);
            frame = Carrier!.Prepare(frame, _codec.SendsText);
        }
        catch (Exception error)
        {
            return new Ending(EndingKind.Failed, $"The codec cannot encode it: {error.Message}", error);
        }

        return Endpoint.IsDatagram && frame.Length > DatagramCarrier.MaxBytes
            ? new Ending(EndingKind.Failed, $"It has {frame.Length} bytes, and a datagram holds {DatagramCarrier.MaxBytes}. Split it")
            : null;
    }

    // A drop fails nothing once the bot has ended. A bot that only sent, and to nobody, must fail even then.
    private void ReportAbsence()
    {
        if (Carrier is DatagramCarrier { Absence: { } absence } && !Interlocked.Exchange(ref _hasReportedAbsence, true) && !ExpectsDrop)
        {
            Bot.Post(() => Bot.ReportFailure(DatagramCarrier.NoServer(Endpoint, absence)));
        }
    }
}
