using System.Collections.Concurrent;
using Microsoft.AspNetCore.Connections;

namespace Game.DevServer.Admin;

/// <summary>Every open TCP connection, whatever it speaks.</summary>
internal sealed class Connections
{
    private readonly ConcurrentDictionary<string, ConnectionContext> _open = [];

    public int Count => _open.Count;

    public async Task Track(ConnectionContext connection, ConnectionDelegate next)
    {
        _open[connection.ConnectionId] = connection;
        try
        {
            await next(connection);
        }
        finally
        {
            _open.TryRemove(connection.ConnectionId, out _);
        }
    }

    public int DropAll(string? except = null)
    {
        var dropped = _open.Values.Where(connection => connection.ConnectionId != except).ToList();
        dropped.ForEach(connection => connection.Abort());
        return dropped.Count;
    }
}
