using System.Diagnostics;
using System.Net.Http.Json;
using System.Text.Json.Nodes;
using Libraries.Scenarios;
using Libraries.Scenarios.Colyseus;

namespace Game.Tests.ClientLibraries;

/// <summary>The message API against a Colyseus server that counts for itself. It needs <c>node</c> and <c>npm ci</c>.</summary>
[Explicit, Category("External"), NonParallelizable]
public sealed class ColyseusTests
{
    private Process _server;

    [TearDown]
    public void StopServer()
    {
        _server.Kill();
        _server.Dispose();
    }

    [TestCase("")]
    [TestCase(" --latency 20ms")]
    public async Task Swarms_counts_equal_the_servers(string faults)
    {
        var address = await StartServer();
        var run = await LibraryRun.Of(address, $"RoomChat -u 3 -i 12{faults}");
        using var http = new HttpClient(new SocketsHttpHandler { UseProxy = false });
        var counts = await http.GetFromJsonAsync<JsonNode>(address);

        Assert.That(run.ExitCodeApartFromStalls, Is.Zero, run.Reasons);
        Assert.That(counts.ToJsonString(), Is.EqualTo("""{"joins":24,"says":12,"heard":24,"grabs":12}"""));
        Assert.That(run.Counts(OperationKind.Send), Is.EquivalentTo(["room/(joined) 24", "room/say 12"]));
        Assert.That(run.Counts(OperationKind.Push), Is.EquivalentTo(["room/(joined) 24", "room/welcome 24", "room/said 24"]));
        Assert.That(run.Counts(OperationKind.Call), Is.EquivalentTo(["POST /matchmake/joinOrCreate/loot 24", "room/grab 12"]));
    }

    [Test]
    public async Task Latency_shows_and_is_set_apart_from_the_servers_time()
    {
        var run = await LibraryRun.Of(await StartServer(), "RoomChat -u 2 -i 4 --latency 200ms");

        Assert.That(run.ExitCodeApartFromStalls, Is.Zero, run.Reasons);
        Assert.That((run.InjectedMs("room/grab"), run.InjectedMs("room/say")), Is.EqualTo((240.0, 140.0)).Within(45));
        Assert.That(run["room/grab"].P50Ms, Is.LessThan(100));
    }

    [Test]
    public async Task A_caught_error_fails_the_run_and_has_its_messages_in_the_story()
    {
        var run = await LibraryRun.Of(await StartServer(), "AskInVain -i 1", app => app.AddScenario<AskInVain>());

        Assert.That((run.ExitCodeApartFromStalls, run["room/dance"].Errors), Is.EqualTo((1, 1L)));
        Assert.That(run.Stories, Does.Match("sends +room/say .*watch me").And.Match("push +room/welcome").And.Contain("No answer within"));
    }

    [TestCase(true, 1)]
    [TestCase(false, 0)]
    public async Task Hunt_finds_the_planted_race_and_nothing_without_it(bool hasBug, int exitCode)
    {
        var address = await StartServer(hasBug ? ["--double-loot-bug"] : []);
        var results = Directory.CreateTempSubdirectory("swarm");
        var hunted = await LibrariesApp.Create()
            .Run("hunt", "RoomLoot", "--target", $"{address}", "--time-limit", hasBug ? "30s" : "8s", "--out", results.FullName);
        var stories = results.GetFiles("*.txt", SearchOption.AllDirectories).Select(story => File.ReadAllText(story.FullName)).ToList();
        results.Delete(recursive: true);

        Assert.That(hunted, Is.EqualTo(exitCode));
        Assert.That(stories, hasBug ? Has.Some.Contain("But was:").And.Some.Contain("200") : Is.Empty);
    }

    private async Task<Uri> StartServer(params string[] flags)
    {
        var script = Path.Combine(AppContext.BaseDirectory, "../../../../../scenarios/Colyseus.Server/server.mjs");
        _server = Process.Start(new ProcessStartInfo("node", [script, "--port", "0", .. flags]) { RedirectStandardOutput = true });
        var address = await _server.StandardOutput.ReadLineAsync().WaitAsync(TimeSpan.FromSeconds(60));
        return new Uri(address ?? throw new InvalidOperationException("It did not start. Run npm ci in scenarios/Colyseus.Server."));
    }

    internal sealed class AskInVain : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            var room = await Spawn<RoomBot>().Join("loot", new { match = 1 });
            await room.Messages.ListenOnceUntil(message => message.Type == "welcome").ThrowIfTimeout();
            await room.Send(new("say", "watch me"));
            await Assert.ThrowsAsync<TimeoutException>(
                () => room.Request(new("dance"), answer => answer.Type == "applause", TimeSpan.FromMilliseconds(100)));
        }
    }
}
