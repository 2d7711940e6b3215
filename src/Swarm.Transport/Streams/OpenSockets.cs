using System.Diagnostics;

namespace Swarm.Transport.Streams;

/// <summary>The sockets that an HTTP handler holds for one bot, so that they can be counted and cut.</summary>
internal sealed class OpenSockets
{
    private readonly List<BotStream> _sockets = new(1);
    private long _lastClosedAt;

    public bool IsEmpty => _sockets.Count == 0;

    /// <summary>The latest of their arrivals. A handler does not say which socket a reply came on, but none came later than this.</summary>
    public long ArrivedAt
    {
        get
        {
            lock (_sockets)
            {
                var latest = _lastClosedAt;
                foreach (var socket in _sockets)
                {
                    latest = Math.Max(latest, socket.Driver.ArrivedAt);
                }

                return latest;
            }
        }
    }

    /// <param name="socket">A socket that has just opened.</param>
    /// <param name="closed">Called once it has closed and been removed.</param>
    public void Add(BotStream socket, Action closed)
    {
        socket.Closed = () =>
        {
            lock (_sockets)
            {
                _sockets.Remove(socket);
                _lastClosedAt = Math.Max(_lastClosedAt, Math.Min(socket.Driver.ArrivedAt, Stopwatch.GetTimestamp()));
            }

            closed();
        };

        // Last, since another thread may close whatever is in the list.
        lock (_sockets)
        {
            _sockets.Add(socket);
        }
    }

    /// <param name="resets">True to cut them with no goodbye.</param>
    public void CloseAll(bool resets)
    {
        BotStream[] sockets;
        lock (_sockets)
        {
            sockets = [.. _sockets];
        }

        Array.ForEach(sockets, resets ? socket => socket.Reset() : socket => socket.Dispose());
    }
}
