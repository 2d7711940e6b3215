using Libraries.Scenarios;
using Libraries.Scenarios.SignalR;
using Microsoft.AspNetCore.Http.Connections;
using Microsoft.AspNetCore.SignalR;
using Microsoft.AspNetCore.SignalR.Client;

namespace Game.Tests.ClientLibraries;

/// <summary>Microsoft's SignalR client against a hub that counts for itself.</summary>
[FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
public sealed class SignalRTests
{
    private LobbyServer _server;

    [SetUp]
    public async Task StartHub() => _server = await LobbyServer.Start();

    [TearDown]
    public async Task StopHub() => await _server.DisposeAsync();

    [Test]
    public async Task Swarms_counts_equal_the_hubs()
    {
        var run = await LibraryRun.Of(_server.Address, "HubChat -u 3 -i 12");

        Assert.That(run.ExitCodeApartFromStalls, Is.Zero, run.Reasons);
        Assert.That(
            run.Counts(OperationKind.Call, OperationKind.Push), Is.EquivalentTo(["lobby/Join 24", "lobby/Say 12", "lobby/Chat 24"]));
        Assert.That((_server.Calls, _server.Pushes), Is.EqualTo((36L, 24L)));
        Assert.That((run["connect lobby"].Count, run["connect lobby"].BytesReceived > 24 * 100), Is.EqualTo((24, true)));
    }

    [Test, Explicit, Category("External"), NonParallelizable]
    public async Task Latency_is_added_once_and_is_set_apart_from_the_hubs_time()
    {
        var run = await LibraryRun.Of(_server.Address, "HubChat -u 2 -i 4 --latency 200ms");

        Assert.That(run.ExitCodeApartFromStalls, Is.Zero, run.Reasons);
        Assert.That(run.InjectedMs("lobby/Say"), Is.InRange(195, 290));
        Assert.That(run.InjectedMs("lobby/Chat"), Is.InRange(95, 190));
        Assert.That(run["lobby/Say"].P50Ms, Is.LessThan(100));
    }

    [Test]
    public async Task A_caught_error_fails_the_run_and_has_its_calls_in_the_story()
    {
        var run = await LibraryRun.Of(_server.Address, "SayNothing -i 1", app => app.AddScenario<SayNothing>());

        Assert.That((run.ExitCodeApartFromStalls, run["lobby/Say"].Errors), Is.EqualTo((1, 1)));
        Assert.That(run.Stories, Does.Contain("lobby/Join").And.Contain("lobby/Say").And.Contain("Say something"));
    }

    [Test]
    public async Task A_drop_that_the_scenario_makes_reaches_the_library_and_fails_nothing()
    {
        var run = await LibraryRun.Of(_server.Address, "DropAndReturn -i 1", app => app.AddScenario<DropAndReturn>());

        Assert.That((run.ExitCode, run["lobby/Echo"].Expected, run["connect lobby"].Count), Is.EqualTo((0, 1, 1)), run.Reasons);
    }

    [TestCase("", 0, "")]
    [TestCase(" --latency 1ms", 3, "nothing of BareBot passed through Swarm")]
    [TestCase(" --latency 1ms --set Calls=true", 0, "")]
    [TestCase(" --bandwidth 1MB/s --set Calls=true", 3, "OpenWebSocket")]
    public async Task Faults_that_have_nothing_to_act_on_make_the_run_invalid(string flags, int exitCode, string reason)
    {
        var run = await LibraryRun.Of(_server.Address, $"PastSwarm -i 1{flags}", app => app.AddScenario<PastSwarm>());

        Assert.That(run.ExitCode, Is.EqualTo(exitCode), run.Reasons);
        Assert.That(run.Reasons, Does.Contain(reason));
    }

    [TestCase("--bandwidth 1MB/s", 3)]
    [TestCase("--bandwidth 1MB/s --set LendsBoth=true", 0)]
    [TestCase("--latency 1ms", 0)]
    public async Task A_library_with_its_own_sockets_is_a_blind_spot_though_another_has_the_bots(string flags, int exitCode)
    {
        var run = await LibraryRun.Of(_server.Address, $"TwoLibraries -i 1 {flags}", app => app.AddScenario<TwoLibraries>());

        Assert.That(run.ExitCode, Is.EqualTo(exitCode), run.Reasons);
        Assert.That(run.Reasons.Contains("the library \"chat\" of BareBot", StringComparison.Ordinal), Is.EqualTo(exitCode == 3));
    }

    [Test, Explicit, Category("External")]
    public async Task The_fallback_transports_work_on_the_bots_handler(
        [Values(HttpTransportType.ServerSentEvents, HttpTransportType.LongPolling)] HttpTransportType transport, [Values] bool stops)
    {
        var run = await LibraryRun.Of(
            _server.Address,
            $"PastSwarm -i 2 --set Calls=true --set Fallback={transport} --set Stops={stops}",
            app => app.AddScenario<PastSwarm>());

        Assert.That((run.ExitCode, run["lobby/Echo"].Count), Is.EqualTo((0, 2)), run.Reasons);
    }

    [TestCase("HubLastSeat", true, 1)]
    [TestCase("HubLastSeat", false, 0)]
    [TestCase("PastSwarm", true, 3)]
    [Explicit, Category("External"), NonParallelizable]
    public async Task Hunt_finds_only_the_planted_race_and_says_when_it_is_blind(string scenario, bool hasBug, int exitCode)
    {
        var results = Directory.CreateTempSubdirectory("swarm");
        _server.LastSeatBug = hasBug;
        var hunted = await LibrariesApp.Create().AddScenario<PastSwarm>().Run(
            "hunt", scenario, "--target", $"{_server.Address}", "--time-limit", exitCode == 1 ? "30s" : "8s", "--out", results.FullName);
        results.Delete(recursive: true);

        Assert.That(hunted, Is.EqualTo(exitCode));
    }

    internal sealed class SayNothing : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            var player = Spawn<LobbyBot>();
            await player.Connect();
            await player.Invoke<int>("Join", "hall");
            await Assert.ThrowsAsync<HubException>(() => player.Invoke<int>("Say", "hall", ""));
        }
    }

    internal sealed class DropAndReturn : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            var player = Spawn<LobbyBot>();
            await player.Connect();
            player.Network.BlackHole();
            using var hold = player.Network.HoldNextRequest("Echo");
            var echo = player.Invoke<string>("Echo", "lost");
            await hold.Reached;
            player.Network.Drop();
            hold.Release();
            player.Network.Restore();
            await Assert.CatchAsync(() => echo);
        }
    }

    internal sealed class BareBot(BotRuntime runtime, BotConnection connection) : BotClientBase(runtime)
    {
        public BotConnection Connection => connection;
    }

    internal sealed class TwoLibraries : ScenarioBase
    {
        [ScenarioOption("Whether the second library gets the bot's sockets too.")]
        public bool LendsBoth { get; set; }

        public override async Task Run(ISwarmAgent swarm)
        {
            var bot = Spawn<BareBot>();
            await Use(bot, "lobby", lends: true);
            await Use(bot, "chat", LendsBoth);
        }

        private static async Task Use(BareBot bot, string name, bool lends)
        {
            var hub = bot.Runtime.Own(new HubConnectionBuilder().WithUrl(bot.Connection.Target, options =>
            {
                if (lends)
                {
                    options.WebSocketFactory = async (context, token) => await bot.Connection.OpenWebSocket(context.Uri, token);
                }
            }).Build());
            await hub.StartAsync();
            for (var call = 0; call < 10; call++)
            {
                await bot.Runtime.Call($"{name}/Echo", async token =>
                {
                    // Only a call that waits tells the way that it took, and on a busy machine an answer can be there before the await.
                    await Task.Yield();
                    return await hub.InvokeAsync<string>("Echo", "hello", token);
                });
            }
        }
    }

    internal sealed class PastSwarm : ScenarioBase
    {
        [ScenarioOption("Whether its call goes through Runtime.Call.")]
        public bool Calls { get; set; }

        [ScenarioOption("A transport to use on the bot's handler.")]
        public HttpTransportType Fallback { get; set; }

        [ScenarioOption("Whether it stops the library itself, before its bot ends.")]
        public bool Stops { get; set; }

        public override async Task Run(ISwarmAgent swarm)
        {
            var bot = Spawn<BareBot>();
            var hub = bot.Runtime.Own(new HubConnectionBuilder().WithUrl(bot.Connection.Target, options =>
            {
                if (Fallback != HttpTransportType.None)
                {
                    (options.Transports, options.HttpMessageHandlerFactory) = (Fallback, _ => bot.Connection.CreateHttpHandler());
                }
            }).Build());

            // Long polling ends by cancelling its poll and deleting a connection that may be gone.
            bot.ExpectErrors(Fallback == HttpTransportType.LongPolling ? ["Cancelled", "404"] : Array.Empty<string>());
            await hub.StartAsync();
            Task Echo(CancellationToken token) => hub.InvokeAsync<string>("Echo", "hello", token);
            await (Calls ? bot.Runtime.Call("lobby/Echo", Echo) : Echo(default));
            await (Stops ? hub.StopAsync() : Task.CompletedTask);
        }
    }
}
