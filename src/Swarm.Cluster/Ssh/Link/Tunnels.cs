using System.Collections.Concurrent;
using System.Net;
using System.Net.Sockets;
using System.Threading.Channels;
using Swarm.Cluster.Protocol;

namespace Swarm.Cluster.Ssh.Link;

/// <summary>
/// Carries connections over a link: the machine accepts them, and the controller connects them. Unlike <c>ssh -R</c>, this needs no
/// permission from the server, and no port on it.
/// </summary>
internal sealed class Tunnels
{
    // The link never waits for one connection's reader, or an agent that hangs would silence the machine's others.
    private const int MaxUnreadBytes = 32 << 20;

    private readonly ConcurrentDictionary<int, Tunnel> _open = new();
    private readonly FrameLink _link;
    private int _lastChannel;

    public Tunnels(FrameLink link)
    {
        _link = link;
        _ = link.Closed.ContinueWith(_ => _open.Values.ToList().ForEach(tunnel => tunnel.Abort()), TaskScheduler.Default);
    }

    /// <summary>The only places that the other end may connect to, by port.</summary>
    public ConcurrentDictionary<int, EndPoint> Destinations { get; } = new();

    /// <summary>Carries connections to the other end's destination with that port, until the listener is closed.</summary>
    public async Task Accept(Socket listener, int port)
    {
        while (true)
        {
            try
            {
                var tunnel = new Tunnel(await listener.AcceptAsync());
                var channel = Interlocked.Increment(ref _lastChannel);
                _open[channel] = tunnel;
                _ = Carry(channel, tunnel, () => _link.Send(Frame.Json(FrameKind.Open, port, channel)));
            }
            catch (SocketException)
            {
                // It may be out of descriptors until a connection ends.
                await Task.Delay(Timing.RetryDelay);
            }
            catch (ObjectDisposedException)
            {
                return;
            }
        }
    }

    /// <summary>Takes the frames that concern connections, and ignores the rest.</summary>
    public void Take(Frame frame)
    {
        switch (frame.Kind)
        {
            case FrameKind.Open:
                Connect(frame.Channel, Destinations[frame.Read<int>()]);
                break;
            case FrameKind.Data when _open.TryGetValue(frame.Channel, out var tunnel):
                tunnel.Add(frame.Body);
                break;
            case FrameKind.Close when _open.TryGetValue(frame.Channel, out var tunnel):
                tunnel.Complete();
                break;
        }
    }

    private void Connect(int channel, EndPoint destination)
    {
        try
        {
            var tunnel = _open[channel] = new Tunnel(new Socket(SocketType.Stream, ProtocolType.Tcp));
            _ = Carry(channel, tunnel, () => tunnel.Socket.ConnectAsync(destination));
        }
        catch (SocketException)
        {
            _ = _link.Send(new Frame(FrameKind.Close, channel));
        }
    }

    private async Task Carry(int channel, Tunnel tunnel, Func<Task> open)
    {
        await tunnel.Try(open);
        await Task.WhenAll(tunnel.Try(tunnel.Deliver), Forward(channel, tunnel));
        _open.TryRemove(channel, out _);
        tunnel.Abort();
    }

    private async Task Forward(int channel, Tunnel tunnel)
    {
        await tunnel.Try(async () =>
        {
            if (tunnel.Socket.AddressFamily != AddressFamily.Unix)
            {
                tunnel.Socket.NoDelay = true;
            }

            var buffer = new byte[FrameLink.PartBytes];
            while (await tunnel.Socket.ReceiveAsync(buffer.AsMemory()) is > 0 and var length)
            {
                await _link.Send(new Frame(FrameKind.Data, channel, buffer.AsSpan(0, length).ToArray()));
            }
        });
        await _link.Send(new Frame(FrameKind.Close, channel));
    }

    /// <summary>This end's socket, and what has come over the link for it.</summary>
    private sealed class Tunnel(Socket socket)
    {
        private readonly Channel<ReadOnlyMemory<byte>> _unread = Channel.CreateUnbounded<ReadOnlyMemory<byte>>();
        private int _unreadBytes;

        public Socket Socket => socket;

        public void Add(ReadOnlyMemory<byte> data)
        {
            if (Interlocked.Add(ref _unreadBytes, data.Length) > MaxUnreadBytes)
            {
                Abort();
            }

            _unread.Writer.TryWrite(data);
        }

        public void Complete() => _unread.Writer.TryComplete();

        public void Abort()
        {
            socket.Dispose();
            Complete();
        }

        public async Task Deliver()
        {
            await foreach (var data in _unread.Reader.ReadAllAsync())
            {
                await socket.SendAsync(data);
                Interlocked.Add(ref _unreadBytes, -data.Length);
            }

            socket.Shutdown(SocketShutdown.Send);
        }

        public async Task Try(Func<Task> work)
        {
            try
            {
                await work();
            }
            catch (Exception error) when (error is SocketException or ObjectDisposedException)
            {
                Abort();
            }
        }
    }
}
