using System.Diagnostics;
using Grpc.Core;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Logging;
using Swarm.Abstractions;
using Swarm.Transport.AspNetCore.Calls;
using Swarm.Transport.Buffers;
using Swarm.Transport.Carriers;
using Swarm.Transport.Codecs;
using Swarm.Transport.Errors;

namespace Swarm.Transport.AspNetCore.Connections;

/// <summary>Reads one client's frames, and runs a handler for each call.</summary>
internal sealed class ServerConnection : ICallConnection
{
    private readonly Dictionary<long, ServerCall> _calls = [];
    private readonly IFrameCarrier _carrier;
    private readonly FrameSender _sender;

    public ServerConnection(ChannelServer server, IFrameCarrier carrier, Caller caller)
    {
        (Server, _carrier, Caller) = (server, carrier, caller);
        _sender = new FrameSender(carrier, asText: false, server.Options.MaxUnsentBytes, Fail);
    }

    public ChannelServer Server { get; }

    public Caller Caller { get; }

    public TimeProvider Time => Server.Time;

    public IServiceScopeFactory Scopes => Server.Scopes;

    public ILogger Logger => Server.Logger;

    public async Task Serve()
    {
        // Each call continues its own trace, and never the handshake's.
        Activity.Current = null;
        using var stopping = Server.Stopping.UnsafeRegister(static connection => ((ServerConnection)connection!).Abort(), this);
        try
        {
            await _carrier.Receive(OnFrame);
            Abort();
        }
        catch (ConnectionException error) when (error.WasOrderly)
        {
            // Left open, so that the goodbye, which is queued, is still sent.
            Logger.ConnectionEnded(Caller.ConnectionId, error);
        }
        catch (Exception error)
        {
            Fail(error);
        }

        ServerCall[] open;
        lock (_calls)
        {
            open = [.. _calls.Values];
        }

        Array.ForEach(open, call => _ = call.CancelOnceRead());
    }

    public void Abort() => _carrier.Dispose();

    public void Enqueue(PooledBuffer frame) => _sender.Enqueue(frame);

    public void Flush() => _sender.Flush();

    public void Forget(long callId)
    {
        lock (_calls)
        {
            _calls.Remove(callId);
        }
    }

    private void Fail(Exception error)
    {
        Logger.ConnectionEnded(Caller.ConnectionId, error);
        Abort();
    }

    private ValueTask OnFrame(ReadOnlyMemory<byte> frame)
    {
        var envelope = Envelope.Parse(frame);
        if (envelope.Method is not null)
        {
            Open(envelope);
            return default;
        }

        ServerCall? call;
        lock (_calls)
        {
            call = _calls.GetValueOrDefault(envelope.CallId);
        }

        // With no call, the frame has crossed that call's end.
        call?.Take(envelope);
        return default;
    }

    private void Open(in Envelope envelope)
    {
        if (!Server.Methods.TryGetValue(envelope.Method!, out var method))
        {
            Refuse(envelope.CallId, StatusCode.Unimplemented, $"The server has no method {BoundedText.Cut(envelope.Method!, 200)}.");
        }
        else if (TryAdd(new ServerCall(this, method, envelope)) is { } call)
        {
            call.Start(envelope);
        }
        else
        {
            Refuse(envelope.CallId, StatusCode.ResourceExhausted, $"A connection may have {Server.Options.MaxOpenCalls} open calls.");
        }
    }

    private ServerCall? TryAdd(ServerCall call)
    {
        lock (_calls)
        {
            return _calls.ContainsKey(call.Id) ? throw new InvalidDataException($"The call id {call.Id} is in use.")
                : _calls.Count < Server.Options.MaxOpenCalls ? _calls[call.Id] = call
                : null;
        }
    }

    private void Refuse(long callId, StatusCode code, string detail)
    {
        var frame = PooledBuffer.Rent();
        new Envelope(callId) { Status = new Status(code, detail) }.WriteTo(frame);
        Enqueue(frame);
        Flush();
    }
}
