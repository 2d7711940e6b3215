using System.Diagnostics.CodeAnalysis;
using System.Net.Security;
using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Transport.Codecs;
using Swarm.Transport.Configuration;
using Swarm.Transport.Errors;
using Swarm.Transport.Hosting;
using Swarm.Transport.Sessions;
using Swarm.Transport.Sockets;
using Swarm.Transport.Streams;

namespace Swarm.Transport.NativeGrpc;

/// <summary>
/// Calls over HTTP/2. The session opens the first connection itself, which makes the connect an operation of its own, and it ends with
/// the last. Only a close behind a GOAWAY that fails no call is no drop, and leaves the next call to dial.
/// </summary>
[SuppressMessage("Design", "CA1001", Justification = "Abort disposes the channel.")]
internal sealed class NativeSession(BotWire bot, TransportRuntime runtime, Endpoint endpoint, SharedChannels shared)
    : Session(bot, runtime, endpoint)
{
    // How long the calls of a closed socket get to hand in what they had received, and a failed call to learn of its socket's end.
    private static readonly TimeSpan Patience = TimeSpan.FromMilliseconds(250);
    private static readonly TimeSpan PatienceAfterWrites = TimeSpan.FromSeconds(5);

    private readonly KeyValuePair<string, string>[] _configuredHeaders = runtime.HeadersFor(endpoint.HttpRoot);
    private readonly Lock _tracking = new();
    private readonly OpenSockets _sockets = new();
    private volatile TaskCompletionSource _socketsGone = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private NativeChannel? _ownChannel;
    private NativeChannel? _channel;
    private TaskCompletionSource? _preface;
    private Http2Watch? _newest;
    private volatile bool _isLost;

    /// <summary>Takes a call's failure. If the connection has failed, the session ends, and with it every call in the same way.</summary>
    public async Task Fail(ClientCall call, Status status)
    {
        if (Bot.Time.GetTimestamp() >= call.Deadline)
        {
            // The server keeps the deadline too, and its reset may come before the timer.
            call.Expire();
        }

        if (status.DebugException is { } cause && !call.HasEnded)
        {
            var gone = _socketsGone.Task;
            var patience = _ownChannel is null || Causes.IsStreamReset(cause) ? TimeSpan.Zero : Patience;
            await BoundedWait.IgnoringErrors(patience, gone).ConfigureAwait(false);
            if (gone.IsCompleted)
            {
                Lose(cause);
                return;
            }

            status = new Status(status.StatusCode, Causes.Of(cause), cause);
        }

        call.Receive(new IncomingFrame { Status = status }, 0);
    }

    protected override async Task Open(CancellationToken cancellation)
    {
        if (Runtime.Options.ShareGrpcConnections)
        {
            _channel = shared.To(Endpoint);
            return;
        }

        var stream = Track(await Runtime.Dialer.Dial(Endpoint, Bot, cancellation).ConfigureAwait(false));
        if (Endpoint.UsesTls && ((SslStream)stream).NegotiatedApplicationProtocol != SslApplicationProtocol.Http2)
        {
            await stream.DisposeAsync().ConfigureAwait(false);
            throw new ConnectionException(Http2Watch.NotHttp2);
        }

        var preface = _preface = new(TaskCreationOptions.RunContinuationsAsynchronously);
        _channel = _ownChannel = new NativeChannel(Endpoint, Runtime.Options, NextStream, Watch);
        await _channel.Adopt(stream).ConfigureAwait(false);
        await preface.Task.WaitAsync(cancellation).ConfigureAwait(false);
    }

    protected override void Transmit(ClientCall call, in OutgoingFrame frame)
    {
        try
        {
            if (frame.Step != CallStep.Start)
            {
                call.Wire?.Take(frame);
                return;
            }

            NativeExchange exchange = call.Method.Type == MethodType.Unary
                ? new UnaryExchange(this, call)
                : new StreamingExchange(this, call);
            exchange.Start(_channel!, frame.AllHeaders(_configuredHeaders), frame);
        }
        catch (Exception error)
        {
            call.Abandon(new Ending(EndingKind.Failed, error.Message, error));
        }
    }

    protected override Task SayGoodbye(ClientCall[] open) => BoundedWait.IgnoringErrors(
        PatienceAfterWrites, Task.WhenAll(open.Select(call => call.Wire).OfType<NativeExchange>().Select(exchange => exchange.Settle())));

    protected override void ResetSockets() => _sockets.CloseAll(resets: true);

    protected override void Abort()
    {
        _ownChannel?.Dispose();
        _sockets.CloseAll(resets: false);
    }

    private Http2Watch Watch(Stream connection) => _newest = new Http2Watch(connection, Interlocked.Exchange(ref _preface, null));

    private async Task<Stream> NextStream(CancellationToken cancellation)
    {
        if (!CanTransmit || _isLost)
        {
            throw new ConnectionException(Causes.PeerClosed);
        }

        // The open sockets have no stream to spare, or the server has asked for new calls to go elsewhere.
        return Track(await Runtime.Dialer.DialAndReport(new(Endpoint, Bot, Id), greet: null, cancellation).ConfigureAwait(false));
    }

    private Stream Track((BotStream Socket, Stream Stream) dialled)
    {
        TcpKeepAlive.TurnOn(dialled.Socket.Socket, Runtime.Options);
        lock (_tracking)
        {
            _socketsGone = _socketsGone.Task.IsCompleted ? new(TaskCreationOptions.RunContinuationsAsynchronously) : _socketsGone;
            _sockets.Add(dialled.Socket, () => _ = OnSocketClosed());
        }

        return dialled.Stream;
    }

    private async Task OnSocketClosed()
    {
        bool wasLast;
        lock (_tracking)
        {
            wasLast = _sockets.IsEmpty && _socketsGone.TrySetResult();
        }

        if (wasLast && !HasEnded && _newest is { HasHadPreface: true } last && (!last.HasHadGoAway || ExpectsDrop))
        {
            _isLost = true;

            // With no failure to read, it is the handler that has closed the connection.
            var cause = last.Failure
                ?? new ConnectionException(last.HasHadGoAway ? Causes.PeerClosed : $"{Causes.NoPong}, or broke HTTP/2");
            await Task.Delay(Array.Exists(Calls.Snapshot(), call => call is ClientCall) ? Patience : TimeSpan.Zero).ConfigureAwait(false);
            Lose(cause);
        }
    }
}
