using System.Diagnostics.CodeAnalysis;
using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Transport.Configuration;
using Swarm.Transport.Errors;
using Swarm.Transport.Hosting;
using Swarm.Transport.Sessions;

namespace Swarm.Transport.NativeGrpc;

/// <summary>
/// Calls over HTTP/2. The session begins with its first socket, which makes the connect an operation of its own, and it ends with
/// the last. Only a close behind a GOAWAY that fails no call is no drop, and leaves the next call to dial.
/// </summary>
[SuppressMessage("Design", "CA1001", Justification = "Abort leaves the link, which then closes.")]
internal sealed class NativeSession(BotWire bot, TransportRuntime runtime, Endpoint endpoint, SharedChannels shared)
    : Session(bot, runtime, endpoint)
{
    // How long the calls of a closed socket get to hand in what they had received, and a failed call to learn of its socket's end.
    private static readonly TimeSpan Patience = TimeSpan.FromMilliseconds(250);

    private readonly KeyValuePair<string, string>[] _configuredHeaders = runtime.HeadersFor(endpoint.HttpRoot);
    private readonly Lock _tracking = new();
    private HashSet<NativeExchange>? _writers;
    private volatile Http2Link? _link;
    private volatile bool _isLost;

    public bool MayDial => CanTransmit && !_isLost;

    protected override long SocketArrivedAt => _link!.ArrivedAt;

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
            var gone = _link!.SocketsGone;
            var patience = Causes.IsStreamReset(cause) ? TimeSpan.Zero : Patience;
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

    /// <summary>The last socket has closed, and <paramref name="last"/> knows how.</summary>
    public async Task OnSocketsGone(Http2Watch last)
    {
        if (!HasEnded && (!last.HasHadGoAway || ExpectsDrop))
        {
            _isLost = true;

            // With no failure to read, it is the handler that has closed the connection.
            var cause = last.Failure
                ?? new ConnectionException(last.HasHadGoAway ? Causes.PeerClosed : $"{Causes.NoPong}, or broke HTTP/2");
            await Task.Delay(Array.Exists(Calls.Snapshot(), call => call is ClientCall) ? Patience : TimeSpan.Zero).ConfigureAwait(false);
            Lose(cause);
        }
    }

    protected override Task Open(CancellationToken cancellation)
    {
        if (Runtime.Options.ShareGrpcConnections)
        {
            (_link, var opened) = shared.Join(this);
            return opened.WaitAsync(cancellation);
        }

        var own = new Http2Link(Runtime, Endpoint, this);
        own.TryJoin(this);
        _link = own;
        return own.Open(cancellation);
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
            exchange.Start(_link!.Channel, frame.AllHeaders(_configuredHeaders), frame);
            if (call.Window is not null)
            {
                _ = TrackWriter(exchange);
            }
        }
        catch (Exception error)
        {
            call.Abandon(new Ending(EndingKind.Failed, error.Message, error));
        }
    }

    protected override Task SayGoodbye(ClientCall[] open)
    {
        NativeExchange[] exchanges;
        lock (_tracking)
        {
            exchanges = [.. open.Select(call => call.Wire).OfType<NativeExchange>().Union(_writers ?? [])];
        }

        return Task.WhenAll(exchanges.Select(exchange => exchange.Settle()));
    }

    protected override void ResetSockets()
    {
        if (!Runtime.Options.ShareGrpcConnections)
        {
            _link?.Reset();
        }
    }

    protected override void Abort() => _link?.Leave(this);

    // A call that was disposed, or that ended with its bot, is no longer open, but its messages may still be on their way.
    private async Task TrackWriter(NativeExchange exchange)
    {
        lock (_tracking)
        {
            (_writers ??= []).Add(exchange);
        }

        await exchange.Running.ConfigureAwait(false);
        lock (_tracking)
        {
            _writers.Remove(exchange);
        }
    }
}
