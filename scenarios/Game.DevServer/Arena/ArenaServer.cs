using System.Net;
using System.Net.Sockets;
using Game.Protocol.Realtime;
using Google.Protobuf;

namespace Game.DevServer.Arena;

/// <summary>Hosts every realtime match on one UDP port and one thread, which reads inputs until the next tick is due.</summary>
internal sealed class ArenaServer : IDisposable
{
    private const int TicksPerSecond = 30;
    private const int SecondsToStall = 2;
    private const int SaveMs = 10;

    private readonly DevServerOptions _options;
    private readonly TimeProvider _time;
    private readonly ArenaMatches _matches;
    private readonly Socket _socket;
    private readonly Lazy<Task> _loop;
    private readonly byte[] _buffer = new byte[ushort.MaxValue];
    private volatile bool _isStopping;

    /// <exception cref="IOException">The port is taken.</exception>
    public ArenaServer(DevServerOptions options, TimeProvider time)
    {
        (_options, _time, _matches) = (options, time, new(time));
        _loop = new(() => Task.Factory.StartNew(Run, CancellationToken.None, TaskCreationOptions.LongRunning, TaskScheduler.Default));
        _socket = new Socket(options.Address.AddressFamily, SocketType.Dgram, ProtocolType.Udp) { ReceiveBufferSize = 4 << 20 };
        try
        {
            _socket.Bind(new IPEndPoint(options.Address, options.Port));
        }
        catch (SocketException problem)
        {
            _socket.Dispose();
            throw new IOException($"Cannot listen on UDP port {options.Port} of {options.Address}: {problem.Message}.", problem);
        }
    }

    public IPEndPoint EndPoint => (IPEndPoint)_socket.LocalEndPoint!;

    /// <summary>The first ticket starts the thread, so a backend that hosts no match does not tick.</summary>
    public ArenaTicket IssueTicket()
    {
        _ = _loop.Value;
        return new() { Address = $"udp://{EndPoint}", Token = _matches.Reserve() };
    }

    public void Dispose()
    {
        _isStopping = true;
        if (_loop.IsValueCreated)
        {
            _loop.Value.Wait();
        }

        _socket.Dispose();
    }

    private void Run()
    {
        var from = new SocketAddress(_socket.AddressFamily);
        var due = _time.GetTimestamp();
        var stallAt = due + (SecondsToStall * _time.TimestampFrequency);
        while (!_isStopping)
        {
            ReadUntil(due, from);
            if (due >= stallAt)
            {
                stallAt = long.MaxValue;
                Thread.Sleep(_options.ArenaStallMs);
            }

            _matches.Sweep();
            foreach (var match in _matches.All)
            {
                match.Tick(Send);
                if (_options.SlowTick)
                {
                    Thread.Sleep(SaveMs);
                }
            }

            // A tick that took too long is not made up for: the game runs slower.
            due = Math.Max(due + (_time.TimestampFrequency / TicksPerSecond), _time.GetTimestamp());
        }
    }

    // What has come is read even if the tick is overdue, but never so much that a flood could stop the ticks.
    private void ReadUntil(long due, SocketAddress from)
    {
        for (var overdue = 0; overdue < Limits.ArenaPlayers;)
        {
            var left = Math.Max(0, Math.Ceiling(_time.GetElapsedTime(_time.GetTimestamp(), due).TotalMilliseconds));
            if (!_socket.Poll(TimeSpan.FromMilliseconds(left), SelectMode.SelectRead))
            {
                return;
            }

            overdue += left == 0 ? 1 : 0;
            try
            {
                _matches.Take(_buffer.AsSpan(0, _socket.ReceiveFrom(_buffer, SocketFlags.None, from)), from);
            }
            catch (SocketException)
            {
                // Windows reports here that an earlier snapshot found its player's port closed.
            }
        }
    }

    private void Send(Snapshot snapshot, SocketAddress to)
    {
        var datagram = _buffer.AsSpan(0, snapshot.CalculateSize());
        snapshot.WriteTo(datagram);
        try
        {
            _socket.SendTo(datagram, SocketFlags.None, to);
        }
        catch (SocketException)
        {
            // A firewall may refuse a datagram on its way out. It is lost, as it would be further on.
        }
    }
}
