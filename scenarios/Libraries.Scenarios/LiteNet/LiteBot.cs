using System.Net;
using System.Reactive.Disposables;
using LiteNetLib;

namespace Libraries.Scenarios.LiteNet;

/// <summary>A player with LiteNetLib's client. In manual mode the library starts no thread, and is polled each frame.</summary>
public sealed class LiteBot(BotRuntime runtime, BotConnection connection) : BotClientBase(runtime)
{
    public LibraryConnection Link { get; } = runtime.TrackConnection("game");

    public StreamSubscription<int> Echoes { get; } = new(runtime);

    public Task<NetPeer> Connect(int disconnectTimeoutMs = 5000) => Link.Connect(async cancellation =>
    {
        var (events, connected) = (new EventBasedNetListener(), new TaskCompletionSource<NetPeer>());
        var client = new NetManager(events) { AutoRecycle = true, IPv6Enabled = false, DisconnectTimeout = disconnectTimeoutMs };
        events.PeerConnectedEvent += connected.SetResult;
        events.PeerDisconnectedEvent += (_, why) => connected.TrySetException(new IOException($"{why.Reason}"));
        events.PeerDisconnectedEvent += (peer, why) => _ = Link.Closed(new IOException($"{why.Reason}"));
        events.NetworkReceiveEvent += (_, reader, _, _) => Echoes.Publish(reader.GetInt(), "game/Echo");
        client.StartInManualMode(IPAddress.Loopback, IPAddress.IPv6Loopback, port: 0);
        Runtime.Own(Disposable.Create(client.Stop));
        Runtime.Poll(client.PollEvents, perSecond: 50);
        Runtime.Poll(() => client.ManualUpdate(elapsedMilliseconds: 20), perSecond: 50);
        client.Connect(IPEndPoint.Parse((await connection.Relay(new(connection.Target))).Authority), key: "game");
        return await connected.Task.WaitAsync(cancellation);
    });
}
