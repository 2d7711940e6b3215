namespace Swarm.Transport.Streams;

/// <summary>The sockets that an HTTP handler holds for one bot, so that they can be counted and cut.</summary>
internal sealed class OpenSockets
{
    private readonly List<BotStream> _sockets = new(1);

    public bool IsEmpty => _sockets.Count == 0;

    /// <param name="socket">A socket that has just opened.</param>
    /// <param name="closed">Called once it has closed and been removed.</param>
    public void Add(BotStream socket, Action closed)
    {
        lock (_sockets)
        {
            _sockets.Add(socket);
        }

        socket.Closed = () =>
        {
            lock (_sockets)
            {
                _sockets.Remove(socket);
            }

            closed();
        };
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
