using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Transport.Buffers;
using Swarm.Transport.Carriers;
using Swarm.Transport.Codecs;
using Swarm.Transport.Configuration;
using Swarm.Transport.Cookies;
using Swarm.Transport.Errors;
using Swarm.Transport.Hosting;
using Swarm.Transport.Sessions;

namespace Swarm.Transport.Frames;

/// <summary>Many calls over one carrier of frames, through a codec.</summary>
/// <param name="bot">The bot.</param>
/// <param name="runtime">What bots share.</param>
/// <param name="endpoint">Where to connect.</param>
/// <param name="handshake">The headers of a WebSocket handshake.</param>
/// <param name="cookies">The bot's jar, for that handshake.</param>
internal sealed class FrameSession(
    BotWire bot, TransportRuntime runtime, Endpoint endpoint, Dictionary<string, string>? handshake, CookieJar cookies)
    : CarrierSession(bot, runtime, endpoint)
{
    private const int MinUnsentBytes = 64 << 20;
    private const int MinUnreadBytes = 16 << 20;

    private readonly Lock _coding = new();
    private IFrameCodec _codec = EnvelopeCodec.Instance;
    private FrameSender? _sender;
    private PushRouter? _pushes;
    private volatile bool _endsWithRequests;

    // Another protocol cannot be told to wait, so a stream that nobody reads fails at this bound.
    public override int MaxUnreadBytes => HasFlowControl ? base.MaxUnreadBytes : Math.Max(MinUnreadBytes, Runtime.Options.MaxFrameBytes);

    private bool HasFlowControl => _codec is EnvelopeCodec;

    protected override async Task Open(CancellationToken cancellation)
    {
        _codec = Runtime.Options.Codec?.Invoke(Endpoint.Address) ?? _codec;
        _pushes = HasFlowControl ? null : new PushRouter(Bot);
        Carrier = await CarrierFactory.Open(Endpoint, Bot, Runtime, handshake!, cookies, null, cancellation).ConfigureAwait(false);
        _sender = new FrameSender(Carrier, _codec.SendsText, Math.Max(MinUnsentBytes, Runtime.Options.MaxFrameBytes), OnSendFailed);
        handshake = null;
    }

    protected override void OnStarting(ClientCall call)
    {
        if (_pushes is not null && IsStream(call))
        {
            _pushes.Add(call);
        }
    }

    protected override void Transmit(ClientCall call, in OutgoingFrame frame)
    {
        if (frame.Step == CallStep.Credit && !HasFlowControl)
        {
            return;
        }

        // The bot has ended, and its goodbye follows. A cancellation ahead of that would let the server discard what it has not read.
        if (frame.Step == CallStep.Cancel && call is { Window: not null, Ending.Kind: EndingKind.Closed })
        {
            _endsWithRequests = true;
            return;
        }

        PooledBuffer? unqueued = null;
        try
        {
            // Swarm's own codec has no state, so its frames need not leave in the order in which they were encoded, unless they are packed.
            if (HasFlowControl && !Runtime.Options.Compress)
            {
                unqueued = Encode(call, frame);
            }
            else
            {
                Enqueue(call, frame);
            }
        }
        catch (Exception error)
        {
            call.Abandon(new Ending(EndingKind.Failed, $"The codec cannot encode it: {error.Message}", error));
            return;
        }

        if (unqueued is null)
        {
            _sender!.Flush();
        }
        else
        {
            _sender!.Send(unqueued);
        }

        if (frame.Step == CallStep.Start)
        {
            call.OnStartSent();
        }
    }

    protected override Task SayGoodbye(ClientCall[] open) => BoundedWait.IgnoringErrors(
        _endsWithRequests || Array.Exists(open, call => call.Window is not null) ? PatienceAfterWrites : Patience,
        CloseCarrier(_sender!.Drain()));

    protected override void Abort()
    {
        base.Abort();
        _pushes?.Close();
    }

    protected override void Route(ReadOnlyMemory<byte> bytes)
    {
        var frame = Decode(bytes);
        if (frame.PushMethod is not null)
        {
            _pushes!.Route(frame, Carrier!.WireBytesOf(bytes), bytes.Length);
        }
        else if (frame.CallId is not { } id)
        {
            return;
        }
        else if (Calls.Find(id) is ClientCall call)
        {
            call.Receive(frame, Carrier!.WireBytesOf(bytes), bytes.Length);
        }
        else if (id < 1 || id > Calls.LastId)
        {
            // An id that was in use is different: that frame has crossed a cancellation or a timeout.
            throw new ConnectionException($"the server sent a frame for the unknown call id {id}");
        }
    }

    private static bool IsStream(ClientCall call) => call.Method.Type is MethodType.ServerStreaming or MethodType.DuplexStreaming;

    private static Action GrantLater(ClientCall call, int payloadBytes) => () => call.Window!.Grant(SendWindow.CostOf(payloadBytes));

    private PooledBuffer Encode(ClientCall call, in OutgoingFrame frame)
    {
        var output = PooledBuffer.Rent();
        _codec.Encode(frame, output);
        output = Carrier!.Prepare(output, _codec.SendsText);
        call.CountSent(frame, output.Length);
        return output;
    }

    private void Enqueue(ClientCall call, in OutgoingFrame frame)
    {
        var sent = frame.Step == CallStep.Message && !HasFlowControl ? GrantLater(call, frame.Payload.Length) : null;
        lock (_coding)
        {
            var output = Encode(call, frame);
            if (output.Length > 0)
            {
                _sender!.Enqueue(output, sent);
                return;
            }

            output.Return();
            sent?.Invoke();
            if (frame.Step == CallStep.Start && IsStream(call))
            {
                call.Receive(IncomingFrame.Accepted(call.Id), 0);
            }
        }
    }

    private IncomingFrame Decode(ReadOnlyMemory<byte> bytes)
    {
        try
        {
            if (_codec is EnvelopeCodec own)
            {
                return own.Decode(bytes);
            }

            lock (_coding)
            {
                return _codec.Decode(bytes);
            }
        }
        catch (Exception error)
        {
            throw ConnectionException.Malformed(error);
        }
    }
}
