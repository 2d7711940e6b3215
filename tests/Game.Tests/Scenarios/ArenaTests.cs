using System.Net;
using System.Net.Sockets;
using Game.Scenarios;

namespace Game.Tests.Scenarios;

/// <summary>Realtime matches over real UDP. A busy machine can only make times longer, so these ask for no time to be short.</summary>
public sealed class ArenaTests
{
    private const string Snapshot = "arena.Snapshot";

    [TestCase("0%", 0, 0)]
    [TestCase("5%", 3, 7)]
    public async Task Players_measure_the_loss_on_their_line(string loss, double least, double most)
    {
        var run = await RunReport.Of(folder => GameApp.Create().AddScenario<SixtySnapshots>().Run(
            "run", nameof(SixtySnapshots), "-u", "40", "-i", "40", "--seed", "1", "--loss", loss, "--threshold", $"{Snapshot} lost < 1%",
            "--target", $"{SharedBackend.Server.WebSocket}", "--out", folder));

        Assert.That(run.Iterations.Passed, Is.EqualTo(40));
        Assert.That(run[Snapshot].LostPercent, Is.InRange(least, most));
        Assert.That(run.Thresholds.Single().Observed, Is.EqualTo(run[Snapshot].LostPercent));
        Assert.That(run[Snapshot].BytesReceived / run[Snapshot].Count, Is.LessThan(70), "No match has more than 20 players");
    }

    [Test, Platform("Linux", Reason = "Only there does a single core change how sockets are polled.")]
    public async Task An_agent_on_one_core_misses_no_update()
    {
        var run = await RunReport.Of(async folder =>
        {
            using var agent = ChildProgram.OnOneCore(
                "Game.Scenarios", "run", "Arena", "-u", "5", "-i", "5", "--set", "Stay=1s",
                "--target", $"{SharedBackend.Server.WebSocket}", "--out", folder);
            return (await agent.Ended()).ExitCode;
        });

        Assert.That((run.Iterations.Passed, run[Snapshot].Lost), Is.EqualTo((5L, 0L)));
    }

    [Test]
    public async Task One_stall_of_the_server_shows_in_the_gap_and_in_the_input_delay()
    {
        await using var server = await GameBackend.Start(new() { ArenaStallMs = 300 });

        var run = await RunReport.Of(
            server,
            "Arena -u 5 -i 5 --set Stay=3s",
            "--threshold", $"{Snapshot} gap max < 200ms", "--threshold", $"{Snapshot} input delay max < 200ms");

        Assert.That(run.Thresholds.Select(threshold => threshold.Status), Is.EqualTo(new[] { "broken", "broken" }));
        Assert.That(run[Snapshot].Lost, Is.Zero);
    }

    [Test]
    public async Task ArenaCrowd_finds_the_tick_that_grows_with_the_matches()
    {
        await using var server = await GameBackend.Start(new() { SlowTick = true });

        // Five matches take 50 ms or more.
        var run = await RunReport.Of(server, "ArenaCrowd -u 100 -i 100 --set Stay=2s");

        Assert.That(run[Snapshot].TickRate, Is.LessThan(28));
        Assert.That(run.Reasons, Has.Some.Contains("tickrate"));
    }

    [Test]
    public async Task The_arena_ignores_what_is_no_players_message_and_serves_on()
    {
        using var stranger = new UdpClient(new IPEndPoint(IPAddress.Loopback, 0));
        foreach (var datagram in new byte[][] { [], [1, 0xFF, 0xFF], [1, 0x0A, 1, (byte)'x'], [2, 8, 1], [3], [99] })
        {
            await stranger.SendAsync(datagram, SharedBackend.Server.Arena);
        }

        var run = await RunReport.Of(SharedBackend.Server, "Arena --set Stay=100ms");

        Assert.That(run.Iterations.Passed, Is.EqualTo(1));
        Assert.That(stranger.Available, Is.Zero);
    }

    /// <summary>It counts its stay in snapshots, so the seed decides which are lost however slowly the server ticks.</summary>
    internal sealed class SixtySnapshots : GameScenario
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            var player = SpawnClient();
            await player.Login(Feeds.None);
            await player.Arena.Join();
            await player.WaitUntil(() => player.Arena.Snapshots.MessageCount >= 60, TimeSpan.FromSeconds(30));
            await player.Arena.Leave();
        }
    }
}
