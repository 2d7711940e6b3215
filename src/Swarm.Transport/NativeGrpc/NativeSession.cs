using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Transport.Codecs;
using Swarm.Transport.Configuration;
using Swarm.Transport.Errors;
using Swarm.Transport.Hosting;
using Swarm.Transport.Sessions;
using Swarm.Transport.Streams;

namespace Swarm.Transport.NativeGrpc;

/// <summary>
/// Calls over HTTP/2. The session opens the first socket itself, which makes the connect an operation of
/// its own, and ends when a call fails with the last socket. A close that fails no call, as after a GOAWAY, leaves the next call to dial.
/// </summary>
[SuppressMessage("Design", "CA1001", Justification = "Abort disposes the channel.")]
internal sealed class NativeSession(BotWire bot, TransportRuntime runtime, Endpoint endpoint, SharedChannels shared)
    : Session(bot, runtime, endpoint)
{
    // How long the calls of a closed socket get to hand in what they had received, and a failed call to learn of its socket's end.
    private static readonly TimeSpan Patience = TimeSpan.FromMilliseconds(250);
    private static readonly Marshaller<byte[]> Bytes = new(static bytes => bytes, static bytes => bytes);
    private static readonly ConditionalWeakTable<IMethod, Method<byte[], byte[]>> RawMethods = [];

    private readonly KeyValuePair<string, string>[] _configuredHeaders = runtime.HeadersFor(endpoint.HttpRoot);
    private readonly Lock _tracking = new();
    private readonly OpenSockets _sockets = new();
    private volatile TaskCompletionSource _socketsGone = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private NativeChannel? _ownChannel;
    private NativeChannel? _channel;
    private Stream? _firstStream;

    /// <summary>Takes a call's failure. If the connection has failed, the session ends, and with it every call in the same way.</summary>
    public async Task Fail(ClientCall call, Exception error)
    {
        if (Bot.Time.GetTimestamp() >= call.Deadline)
        {
            // The server keeps the deadline too, and its reset may come before the timer.
            call.Expire();
        }

        var status = (error as RpcException)?.Status ?? new Status(StatusCode.Internal, error.Message, error);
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

        call.Receive(new IncomingFrame { Status = status, Trailers = (error as RpcException)?.Trailers }, 0);
    }

    protected override async Task Open(CancellationToken cancellation)
    {
        if (Runtime.Options.ShareGrpcConnections)
        {
            _channel = shared.To(Endpoint);
            return;
        }

        _firstStream = Track(await Runtime.Dialer.Dial(Endpoint, Bot, cancellation).ConfigureAwait(false));
        _channel = _ownChannel = new NativeChannel(Endpoint, Runtime.Options, NextStream);
    }

    protected override void Transmit(ClientCall call, in OutgoingFrame frame)
    {
        call.CountSent(frame, frame.Message is null ? 0 : StreamingExchange.PrefixBytes + frame.Payload.Length);
        try
        {
            if (frame is { Step: CallStep.Start, Method.Type: MethodType.Unary })
            {
                new UnaryExchange(this, call).Start(_channel!, frame.AllHeaders(_configuredHeaders), frame);
            }
            else if (frame.Step == CallStep.Start)
            {
                var method = RawMethods.GetValue(call.Method, static typed => new(typed.Type, typed.ServiceName, typed.Name, Bytes, Bytes));
                var options = new CallOptions(frame.AllHeaders(_configuredHeaders), DateTime.UtcNow + frame.Timeout);
                new StreamingExchange(this, call).Start(_channel!.Streaming, method, options, frame.Payload.ToArray());
            }
            else
            {
                call.Wire?.Take(frame);
            }
        }
        catch (Exception error)
        {
            call.Abandon(new Ending(EndingKind.Failed, error.Message, error));
        }
    }

    protected override Task SayGoodbye(ClientCall[] open) => Task.CompletedTask;

    protected override void Abort()
    {
        _ownChannel?.Dispose();
        _sockets.CloseAll(resets: false);
        Interlocked.Exchange(ref _firstStream, null)?.Dispose();
    }

    private async Task<Stream> NextStream(CancellationToken cancellation)
    {
        if (Interlocked.Exchange(ref _firstStream, null) is { } first)
        {
            return first;
        }

        if (HasEnded)
        {
            throw new ConnectionException(Causes.PeerClosed);
        }

        // The open sockets have no stream to spare, or the server has asked for new calls to go elsewhere.
        return Track(await Runtime.Dialer.DialAndReport(new(Endpoint, Bot, Id), cancellation).ConfigureAwait(false));
    }

    private Stream Track((BotStream Socket, Stream Stream) dialled)
    {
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

        if (wasLast && !HasEnded && ExpectsDrop)
        {
            await Task.Delay(Array.Exists(Calls.Snapshot(), call => call is ClientCall) ? Patience : TimeSpan.Zero).ConfigureAwait(false);
            Lose(new ConnectionException(Causes.PeerClosed));
        }
    }
}
