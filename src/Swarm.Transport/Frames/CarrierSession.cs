using Swarm.Abstractions;
using Swarm.Transport.Carriers;
using Swarm.Transport.Configuration;
using Swarm.Transport.Datagrams;
using Swarm.Transport.Errors;
using Swarm.Transport.Hosting;
using Swarm.Transport.Polling;
using Swarm.Transport.Sessions;

namespace Swarm.Transport.Frames;

/// <summary>A session on one carrier of frames. It reads and closes the carrier; a subclass knows what the frames mean.</summary>
internal abstract class CarrierSession(BotWire bot, TransportRuntime runtime, Endpoint endpoint) : Session(bot, runtime, endpoint)
{
    protected static readonly TimeSpan Patience = TimeSpan.FromSeconds(1);

    private Task _reading = Task.CompletedTask;
    private SocketDriver? _socket;
    private ReadAhead _readAhead;

    /// <summary>Null until <see cref="Session.Open"/> has set it.</summary>
    protected IFrameCarrier? Carrier { get; set; }

    protected sealed override long SocketArrivedAt =>
        _socket?.ArrivedAt ?? (Carrier as DatagramCarrier)?.Socket.ArrivedAt ?? SocketDriver.Unknown;

    /// <summary>Takes a frame, on the reader's thread. Its memory is valid only during the call.</summary>
    protected abstract void Route(ReadOnlyMemory<byte> bytes);

    /// <summary>Reading or sending has failed, and the connection is about to be lost.</summary>
    protected virtual void OnCarrierFailed()
    {
    }

    protected sealed override void StartReading()
    {
        _socket = (Carrier as StreamCarrier)?.Socket?.Driver;
        _reading = Read();
    }

    protected sealed override void ResetSockets() => (Carrier as StreamCarrier)?.Socket?.Reset();

    protected override void Abort() => Carrier?.Dispose();

    /// <summary>Says goodbye once <paramref name="sent"/> has completed, and waits for the peer's.</summary>
    protected async Task CloseCarrier(Task sent)
    {
        await sent.ConfigureAwait(false);
        await Carrier!.Close().ConfigureAwait(false);
        await _reading.ConfigureAwait(false);
    }

    protected void OnSendFailed(Exception error)
    {
        OnCarrierFailed();

        // The reader knows the better cause, such as a close code, so it gets the first word.
        _ = BoundedWait.IgnoringErrors(error is ConnectionException ? TimeSpan.Zero : Patience, _reading)
            .ContinueWith(_ => Lose(error), TaskScheduler.Default);
    }

    private async Task Read()
    {
        try
        {
            await Carrier!.Receive(OnFrame).ConfigureAwait(false);
            Lose(new ConnectionException(Causes.PeerClosed));
        }
        catch (Exception error)
        {
            OnCarrierFailed();
            Lose(error);
        }
    }

    private ValueTask OnFrame(ReadOnlyMemory<byte> bytes)
    {
        if (HasEnded)
        {
            return default;
        }

        // Datagrams that are read slowly do not pile up at the server. They overflow the bot's own socket.
        if (Bot.Faults is { SlowsReads: true } faults && !Endpoint.IsDatagram)
        {
            return ReadSlowly(faults, bytes);
        }

        Route(bytes);
        return new(_readAhead.Count(bytes.Length, this));
    }

    private async ValueTask ReadSlowly(WireFaults faults, ReadOnlyMemory<byte> bytes)
    {
        await faults.PaceRead(Carrier!.WireBytesOf(bytes)).ConfigureAwait(false);
        Route(bytes);
        await _readAhead.Count(bytes.Length, this).ConfigureAwait(false);
    }
}
