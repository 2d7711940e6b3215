using System.Net.Security;
using Swarm.Abstractions;
using Swarm.Transport.Configuration;
using Swarm.Transport.Errors;
using Swarm.Transport.Hosting;
using Swarm.Transport.Sockets;
using Swarm.Transport.Streams;

namespace Swarm.Transport.NativeGrpc;

/// <summary>
/// The HTTP/2 sockets of one session, or of all that share them. It opens the first itself, and tells its sessions when the last has
/// closed.
/// </summary>
internal sealed class Http2Link : IDisposable
{
    private readonly TransportRuntime _runtime;
    private readonly Endpoint _endpoint;
    private readonly NativeSession? _owner;
    private readonly HashSet<NativeSession> _sessions = [];
    private readonly OpenSockets _sockets = new();
    private volatile TaskCompletionSource _socketsGone = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private TaskCompletionSource? _preface;
    private Http2Watch? _newest;
    private bool _isRetired;
    private volatile bool _isLost;

    /// <param name="runtime">What bots share.</param>
    /// <param name="endpoint">The server.</param>
    /// <param name="owner">Null for sockets that belong to no bot.</param>
    public Http2Link(TransportRuntime runtime, Endpoint endpoint, NativeSession? owner)
    {
        (_runtime, _endpoint, _owner) = (runtime, endpoint, owner);
        Channel = new NativeChannel(endpoint, runtime.Options, NextStream, Watch);
    }

    public NativeChannel Channel { get; }

    /// <summary>Completes when no socket is left of those that are open now or open next.</summary>
    public Task SocketsGone => _socketsGone.Task;

    public long ArrivedAt => _sockets.ArrivedAt;

    private BotWire? Bot => _owner?.Bot;

    /// <summary>Completes when the server's settings have arrived.</summary>
    public async Task Open(CancellationToken cancellation)
    {
        var stream = Track(await _runtime.Dialer.Dial(_endpoint, Bot, cancellation).ConfigureAwait(false));
        if (_endpoint.UsesTls && ((SslStream)stream).NegotiatedApplicationProtocol != SslApplicationProtocol.Http2)
        {
            await stream.DisposeAsync().ConfigureAwait(false);
            throw new ConnectionException(Http2Watch.NotHttp2);
        }

        var preface = _preface = new(TaskCreationOptions.RunContinuationsAsynchronously);
        await Channel.Adopt(stream).ConfigureAwait(false);
        await preface.Task.WaitAsync(cancellation).ConfigureAwait(false);
    }

    /// <summary>False if its sockets have closed, so that it cannot say whether the server is there.</summary>
    public bool TryJoin(NativeSession session)
    {
        lock (_sessions)
        {
            return !_isRetired && !SocketsGone.IsCompleted && _sessions.Add(session);
        }
    }

    /// <summary>Shared sockets stay open for the next session, unless they have been retired.</summary>
    public void Leave(NativeSession session)
    {
        lock (_sessions)
        {
            _sessions.Remove(session);
        }

        DisposeIfUnused();
    }

    /// <summary>Takes no more sessions, and closes behind the last.</summary>
    public void Retire()
    {
        lock (_sessions)
        {
            _isRetired = true;
        }

        DisposeIfUnused();
    }

    public void Reset() => _sockets.CloseAll(resets: true);

    public void Dispose()
    {
        Channel.Dispose();
        _sockets.CloseAll(resets: false);
    }

    private void DisposeIfUnused()
    {
        lock (_sessions)
        {
            if (_owner is null && (!_isRetired || _sessions.Count > 0))
            {
                return;
            }
        }

        Dispose();
    }

    private Http2Watch Watch(Stream connection) => _newest = new Http2Watch(connection, Interlocked.Exchange(ref _preface, null));

    private async Task<Stream> NextStream(CancellationToken cancellation)
    {
        if (_isLost || _owner is { MayDial: false })
        {
            throw new ConnectionException(Causes.PeerClosed);
        }

        // The open sockets have no stream to spare, or the server has asked for new calls to go elsewhere.
        var attempt = new ConnectAttempt(_endpoint, Bot, _owner?.Id ?? "");
        return Track(await _runtime.Dialer.DialAndReport(attempt, greet: null, cancellation).ConfigureAwait(false));
    }

    private Stream Track((BotStream Socket, Stream Stream) dialled)
    {
        TcpKeepAlive.TurnOn(dialled.Socket.Socket, _runtime.Options);
        lock (_sessions)
        {
            _socketsGone = SocketsGone.IsCompleted ? new(TaskCreationOptions.RunContinuationsAsynchronously) : _socketsGone;
            _sockets.Add(dialled.Socket, OnSocketClosed);
        }

        return dialled.Stream;
    }

    private void OnSocketClosed()
    {
        NativeSession[] sessions;
        Http2Watch last;
        lock (_sessions)
        {
            if (!_sockets.IsEmpty || !_socketsGone.TrySetResult() || _newest is not { HasHadPreface: true } newest)
            {
                return;
            }

            (sessions, last) = ([.. _sessions], newest);
            _isLost |= !last.HasHadGoAway;
        }

        Array.ForEach(sessions, session => _ = session.OnSocketsGone(last));
    }
}
