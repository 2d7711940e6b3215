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
    : Session(bot, runtime, endpoint)
{
    private const int MinUnsentBytes = 64 << 20;
    private const int MinUnreadBytes = 16 << 20;
    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(1);
    private static readonly TimeSpan PatienceAfterWrites = TimeSpan.FromSeconds(5);

    private readonly Lock _coding = new();
    private IFrameCodec _codec = EnvelopeCodec.Instance;
    private IFrameCarrier? _carrier;
    private FrameSender? _sender;
    private Task _reading = Task.CompletedTask;
    private ReadAhead _readAhead;
    private PushRouter? _pushes;

    // Another protocol cannot be told to wait, so a stream that nobody reads fails at this bound.
    public override int MaxUnreadBytes => HasFlowControl ? base.MaxUnreadBytes : Math.Max(MinUnreadBytes, Runtime.Options.MaxFrameBytes);

    private bool HasFlowControl => _codec is EnvelopeCodec;

    protected override async Task Open(CancellationToken cancellation)
    {
        _codec = Runtime.Options.Codec?.Invoke(Endpoint.Address) ?? _codec;
        _pushes = HasFlowControl ? null : new PushRouter(Bot);
        _carrier = await CarrierFactory.Open(Endpoint, Bot, Runtime, handshake!, cookies, null, cancellation).ConfigureAwait(false);
        _sender = new FrameSender(_carrier, _codec.SendsText, Math.Max(MinUnsentBytes, Runtime.Options.MaxFrameBytes), OnSendFailed);
        handshake = null;
    }

    protected override void StartReading() => _reading = Read();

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

        int bytes;
        try
        {
            bytes = Enqueue(call, frame);
        }
        catch (Exception error)
        {
            call.Abandon(new Ending(EndingKind.Failed, $"The codec cannot encode it: {error.Message}", error));
            return;
        }

        if (bytes > 0)
        {
            _sender!.Flush();
        }

        if (frame.Step == CallStep.Start)
        {
            call.OnStartSent();
        }
    }

    // A peer answers the goodbye only once it has read all that came before it.
    protected override Task SayGoodbye(ClientCall[] open) =>
        BoundedWait.IgnoringErrors(Array.Exists(open, call => call.Window is not null) ? PatienceAfterWrites : Patience, CloseCarrier());

    protected override void ResetSockets() => (_carrier as StreamCarrier)?.Socket?.Reset();

    protected override void Abort()
    {
        _carrier?.Dispose();
        _pushes?.Close();
    }

    private static bool IsStream(ClientCall call) => call.Method.Type is MethodType.ServerStreaming or MethodType.DuplexStreaming;

    private static Action GrantLater(ClientCall call, int payloadBytes) => () => call.Window!.Grant(SendWindow.CostOf(payloadBytes));

    private async Task CloseCarrier()
    {
        await _sender!.Drain().ConfigureAwait(false);
        await _carrier!.Close().ConfigureAwait(false);
        await _reading.ConfigureAwait(false);
    }

    private int Enqueue(ClientCall call, in OutgoingFrame frame)
    {
        var output = PooledBuffer.Rent();
        var sent = frame.Step == CallStep.Message && !HasFlowControl ? GrantLater(call, frame.Payload.Length) : null;
        lock (_coding)
        {
            _codec.Encode(frame, output);
            output = _carrier!.Prepare(output, _codec.SendsText);
            var bytes = output.Length;
            call.CountSent(frame, bytes);
            if (bytes > 0)
            {
                _sender!.Enqueue(output, sent);
                return bytes;
            }

            output.Return();
            sent?.Invoke();
            if (frame.Step == CallStep.Start && IsStream(call))
            {
                call.Receive(IncomingFrame.Accepted(call.Id), 0);
            }

            return 0;
        }
    }

    // The reader knows the better cause, such as a close code, so it gets the first word.
    private void OnSendFailed(Exception error) => _ = BoundedWait
        .IgnoringErrors(error is ConnectionException ? TimeSpan.Zero : Patience, _reading)
        .ContinueWith(_ => Lose(error), TaskScheduler.Default);

    private async Task Read()
    {
        try
        {
            await _carrier!.Receive(OnFrame).ConfigureAwait(false);
            Lose(new ConnectionException(Causes.PeerClosed));
        }
        catch (Exception error)
        {
            Lose(error);
        }
    }

    private ValueTask OnFrame(ReadOnlyMemory<byte> bytes)
    {
        if (HasEnded)
        {
            return default;
        }

        if (Bot.Faults is { SlowsReads: true } faults)
        {
            return ReadSlowly(faults, bytes);
        }

        Route(bytes);
        return new(_readAhead.Count(bytes.Length, this));
    }

    private async ValueTask ReadSlowly(WireFaults faults, ReadOnlyMemory<byte> bytes)
    {
        await faults.PaceRead(_carrier!.WireBytesOf(bytes)).ConfigureAwait(false);
        Route(bytes);
        await _readAhead.Count(bytes.Length, this).ConfigureAwait(false);
    }

    private void Route(ReadOnlyMemory<byte> bytes)
    {
        var frame = Decode(bytes);
        if (frame.PushMethod is not null)
        {
            _pushes!.Route(frame, _carrier!.WireBytesOf(bytes), bytes.Length);
        }
        else if (frame.CallId is not { } id)
        {
            return;
        }
        else if (Calls.Find(id) is ClientCall call)
        {
            call.Receive(frame, _carrier!.WireBytesOf(bytes), bytes.Length);
        }
        else if (id < 1 || id > Calls.LastId)
        {
            // An id that was in use is different: that frame has crossed a cancellation or a timeout.
            throw new ConnectionException($"the server sent a frame for the unknown call id {id}");
        }
    }

    private IncomingFrame Decode(ReadOnlyMemory<byte> bytes)
    {
        try
        {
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
