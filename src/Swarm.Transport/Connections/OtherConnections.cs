namespace Swarm.Transport.Connections;

/// <summary>A bot's connections beside its main one, by target name or by address.</summary>
internal sealed class OtherConnections
{
    private const int MaxConnections = 256;

    private readonly Dictionary<object, BotConnection> _connections = [];

    public BotConnection[] All()
    {
        lock (_connections)
        {
            return [.. _connections.Values];
        }
    }

    public BotConnection GetOrAdd(object key, Func<BotConnection> create)
    {
        key = (key as string)?.ToUpperInvariant() ?? key;
        lock (_connections)
        {
            if (!_connections.TryGetValue(key, out var connection))
            {
                MakeRoom();
                _connections[key] = connection = create();
            }

            return connection;
        }
    }

    // A bot that lives for hours may learn a new address for every match.
    private void MakeRoom()
    {
        if (_connections.Count < MaxConnections)
        {
            return;
        }

        foreach (var (address, spent) in _connections.Where(other => other is { Key: Uri, Value.IsSpent: true }).ToArray())
        {
            _connections.Remove(address);
            ((IDisposable)spent).Dispose();
        }

        if (_connections.Count == MaxConnections)
        {
            throw new InvalidOperationException($"A bot may use {MaxConnections} endpoints at a time. Disconnect some first.");
        }
    }
}
