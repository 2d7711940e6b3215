using System.Diagnostics;
using System.Net;
using Libraries.Scenarios.LiteNet;
using LiteNetLib;

namespace Game.Tests.ClientLibraries;

/// <summary>LiteNetLib's client, relayed, against its own server.</summary>
[Explicit, Category("External"), NonParallelizable]
public sealed class LiteNetLibTests
{
    private NetManager _server;
    private int _echoes;
    private int _goodbyes;

    private Uri Address => new($"udp://127.0.0.1:{_server.LocalPort}");

    [SetUp]
    public void StartServer()
    {
        var events = new EventBasedNetListener();
        (_echoes, _goodbyes) = (0, 0);
        _server = new NetManager(events) { AutoRecycle = true, IPv6Enabled = false, UnsyncedEvents = true, EnableStatistics = true };
        events.ConnectionRequestEvent += request => request.AcceptIfKey("game");
        events.PeerDisconnectedEvent += (_, why) =>
            Interlocked.Add(ref _goodbyes, why.Reason == DisconnectReason.RemoteConnectionClose ? 1 : 0);
        events.NetworkReceiveEvent += (peer, reader, _, method) =>
        {
            Interlocked.Increment(ref _echoes);
            peer.Send(reader.GetRemainingBytes(), method);
        };
        _server.Start(IPAddress.Loopback, IPAddress.IPv6Loopback, port: 0);
    }

    [TearDown]
    public void StopServer() => _server.Stop();

    [TestCase("")]
    [TestCase(" --latency 40ms")]
    public async Task Swarms_counts_equal_the_servers_and_each_goodbye_arrives(string faults)
    {
        var run = await LibraryRun.Of(Address, $"LiteEcho -u 5 -i 5{faults}");

        Assert.That(run.ExitCodeApartFromStalls, Is.Zero, run.Reasons);
        Assert.That(
            run.Counts(OperationKind.Connect, OperationKind.Push), Is.EquivalentTo(["connect game 5", "connect udp 5", "game/Echo 250"]));
        await Assert.ThatAsync(() => Task.FromResult((_echoes, _goodbyes)), Is.EqualTo((250, 5)).After(30).Seconds.PollEvery(20));
    }

    [Test]
    public async Task The_reliable_channel_survives_a_tenth_of_the_datagrams_being_lost()
    {
        var run = await LibraryRun.Of(Address, "LiteEcho -u 10 -i 10 --loss 10% --seed 1");

        Assert.That(run.ExitCodeApartFromStalls, Is.Zero, run.Reasons);
        Assert.That(run["game/Echo"].Count, Is.EqualTo(500));
        Assert.That(_server.Statistics.BytesReceived / (double)run["connect udp"].BytesSent, Is.InRange(0.85, 0.95));
    }

    [Test]
    public async Task A_black_hole_disconnects_it()
    {
        var run = await LibraryRun.Of(Address, "Stay -i 1 --black-hole-after 2s", app => app.AddScenario<Stay>());

        Assert.That(run.ExitCodeApartFromStalls, Is.EqualTo(1));
        Assert.That(run.Stories, Does.Contain("Lost the connection to game: Timeout"));
    }

    [Test]
    public async Task A_bot_has_no_thread_of_its_own()
    {
        // The pool grows when the machine is slow.
        static int OtherThreads() => Process.GetCurrentProcess().Threads.Count - ThreadPool.ThreadCount;
        var before = OtherThreads();
        var running = LibraryRun.Of(Address, "LiteEcho -u 60 -i 60");
        var most = before;
        while (await Task.WhenAny(running, Task.Delay(50)) != running)
        {
            most = Math.Max(most, OtherThreads());
        }

        Assert.That((await running)["game/Echo"].Count, Is.EqualTo(3000));
        Assert.That(most - before, Is.LessThan(30));
    }

    [Test]
    public async Task A_server_that_is_not_there_is_named()
    {
        using var closed = new ClosedUdpPort();
        var run = await LibraryRun.Of(closed.Address, "LiteEcho -i 1");

        Assert.That(run.ExitCodeApartFromStalls, Is.EqualTo(1));
        Assert.That(run.Stories, Does.Contain("nothing listens on that UDP port"));
    }

    internal sealed class Stay : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            var player = Spawn<LiteBot>();
            await player.Connect(disconnectTimeoutMs: 1500);
            await player.WaitUntil(() => !player.Link.IsConnected);
        }
    }
}
