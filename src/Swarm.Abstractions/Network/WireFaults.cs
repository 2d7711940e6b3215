namespace Swarm.Abstractions;

/// <summary>A bot's <see cref="BotNetwork"/> as a transport sees it: what its connects, messages and reads must pass through.</summary>
public sealed class WireFaults
{
    private readonly BotNetwork _network;

    internal WireFaults(BotNetwork network) => _network = network;

    /// <summary>Completes when the network is not, or no longer, a black hole. A lane waits for it by itself.</summary>
    public Task Reachable => _network.Reachable;

    /// <summary>Whether the bot is a slow reader, so that <see cref="PaceRead"/> has something to do.</summary>
    public bool SlowsReads => _network.ReadBytesPerSecond is not null;

    /// <summary>Makes one direction of one connection, which adds latency, jitter, bandwidth and holds, and keeps the order.</summary>
    public FaultLane OpenLane() => new(_network);

    /// <summary>Makes one direction of one datagram socket, which also loses, duplicates and reorders.</summary>
    /// <param name="direction"><see cref="MessageKind.Request"/> for what the bot sends; any other for what it receives.</param>
    public DatagramLane OpenDatagramLane(MessageKind direction) => new(_network, _network.NextDatagramSeed(direction));

    /// <summary>Waits for the round trip that opening a connection takes.</summary>
    public Task Handshake(CancellationToken cancellation) => _network.Handshake(cancellation);

    /// <summary>Waits for as long as a slow reader needs to read <paramref name="bytes"/>.</summary>
    public Task PaceRead(int bytes) => _network.PaceRead(bytes);
}
