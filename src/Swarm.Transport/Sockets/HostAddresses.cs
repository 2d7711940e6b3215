using System.Collections.Concurrent;
using System.Net;
using System.Net.Sockets;
using System.Runtime.CompilerServices;
using Swarm.Abstractions;
using Swarm.Transport.Configuration;
using Swarm.Transport.Errors;

namespace Swarm.Transport.Sockets;

/// <summary>
/// Says in which order a bot tries the addresses of a name. Bots take the first place in turn, as players are spread by their resolvers.
/// Each keeps its turn, so its REST calls and its WebSocket reach the same machine.
/// </summary>
/// <param name="options">For the pinned names and the source addresses.</param>
/// <param name="lookUp">Asks the system for the addresses of a name.</param>
/// <param name="time">Tells when an answer has become old.</param>
internal sealed class HostAddresses(TransportOptions options, Func<string, Task<IPAddress[]>> lookUp, TimeProvider time)
{
    private const int MaxNames = 10_000;

    // The system does not say how long an answer holds. This follows a change at once, and spares the resolver a query for every bot.
    private static readonly TimeSpan Freshness = TimeSpan.FromSeconds(1);

    private readonly PinnedName[] _pinned = [.. options.Resolve.Select(PinnedName.Parse).OfType<PinnedName>()];
    private readonly AddressFamily[] _families = [.. options.SourceAddresses.Select(source => source.AddressFamily)];
    private readonly ConcurrentDictionary<string, Name> _names = new();

    /// <summary>At least one address.</summary>
    /// <param name="host">A name or an address.</param>
    /// <param name="port">Picks among the pinned names.</param>
    /// <param name="bot">Null for a connection that bots share, which takes a new turn.</param>
    /// <param name="cancellation">Ends this wait, and not the look-up that others may share.</param>
    public async ValueTask<IPAddress[]> Of(string host, int port, BotWire? bot, CancellationToken cancellation)
    {
        var isLiteral = IPAddress.TryParse(host, out var literal);
        var all = Pinned(host, port)
            ?? (isLiteral ? [literal!] : Pinned(PinnedName.AnyHost, port))
            ?? await NameOf(host).Addresses(lookUp, time).WaitAsync(cancellation).ConfigureAwait(false);
        var usable = _families.Length == 0 ? all : OfSourceFamilies(all);
        return usable.Length switch
        {
            0 when all.Length == 0 => throw new SocketException((int)SocketError.NoData),
            0 => throw new ConnectionException("no source address has the IP version of the host"),
            1 => usable,
            _ => InOrder(usable, NameOf(host).TurnOf(bot)),
        };
    }

    private static IPAddress[] InOrder(IPAddress[] addresses, int turn)
    {
        // Sorted, since a resolver that rotates its answers would undo the turns.
        List<IPAddress> rest = [.. addresses.Distinct().OrderBy(address => address.ToString(), StringComparer.Ordinal)];
        List<IPAddress> order = [];
        while (rest.Count > 0)
        {
            // RFC 8305 has IP versions alternate. Within one, what is left of the turn picks, so a bad address's bots spread too.
            var other = rest.FindAll(address => address.AddressFamily != order.LastOrDefault()?.AddressFamily);
            var choice = other.Count > 0 ? other : rest;
            (turn, var place) = Math.DivRem(turn, choice.Count);
            order.Add(choice[place]);
            rest.Remove(order[^1]);
        }

        return [.. order];
    }

    private IPAddress[] OfSourceFamilies(IPAddress[] all) => Array.FindAll(all, address => _families.Contains(address.AddressFamily));

    private IPAddress[]? Pinned(string host, int port) =>
        Array.FindLast(_pinned, name => name.Host == host && name.Port == port)?.Addresses;

    private Name NameOf(string host)
    {
        if (!_names.ContainsKey(host) && _names.Count >= MaxNames)
        {
            _names.Clear();
        }

        return _names.GetOrAdd(host, static host => new Name(host));
    }

    private sealed class Name(string host)
    {
        private readonly ConditionalWeakTable<BotWire, StrongBox<int>> _turns = [];
        private Task<IPAddress[]>? _answer;
        private long _askedAt;
        private int _lastTurn = -1;

        public Task<IPAddress[]> Addresses(Func<string, Task<IPAddress[]>> lookUp, TimeProvider time)
        {
            lock (_turns)
            {
                if (_answer is null or { IsFaulted: true } || time.GetElapsedTime(_askedAt) >= Freshness)
                {
                    (_answer, _askedAt) = (lookUp(host), time.GetTimestamp());
                }

                return _answer;
            }
        }

        public int TurnOf(BotWire? bot) => bot is null ? NextTurn() : _turns.GetValue(bot, _ => new(NextTurn())).Value;

        private int NextTurn() => Interlocked.Increment(ref _lastTurn) & int.MaxValue;
    }
}
