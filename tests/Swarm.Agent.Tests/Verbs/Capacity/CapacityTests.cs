using System.Diagnostics;
using System.Text.Json;
using Swarm.Agent.Tests.Support;
using Swarm.Agent.Verbs.Capacity;
using Swarm.Results;

namespace Swarm.Agent.Tests.Verbs.Capacity;

internal sealed class CapacityTests : AgentFixture
{
    private CapacityResult Result =>
        JsonSerializer.Deserialize<CapacityResult>(File.ReadAllText(Path.Combine(Agent.Out, "capacity.json")), ResultJson.Compact);

    [Test]
    public async Task It_finds_the_seats_of_a_server_that_has_12()
    {
        var seated = 0;
        await using var server = new WebServer(context =>
        {
            var joins = context.Request.Path == "/join";
            context.Response.StatusCode = Interlocked.Add(ref seated, joins ? 1 : -1) > 12 && joins ? 503 : 200;
            return Task.CompletedTask;
        });
        Agent.App.AddScenario<Sits>();

        var exitCode =
            Agent.Run($"capacity Sits --target {server.Url} --from 8 -d 1s --warmup 0s --pause 0s --threshold 'GET /join errors < 1'");

        Assert.That(exitCode, Is.Zero, () => Agent.Output);
        Assert.That((Result.Capacity, Result.BrokeAt, Result.LimitedBy), Is.EqualTo((12, 13, CapacityLimit.Backend)), () => Agent.Output);
        Assert.That(Agent.Output, Does.Contain("held again").And.Contain("CAPACITY 12 instances").And.Contain("The backend was the limit"));
        Assert.That(Result.Steps.Select(step => Path.Combine(Agent.Out, step.Folder, "result.json")), Has.All.Exist);
    }

    [Test]
    public void Steps_that_the_scenario_stops_early_claim_no_capacity()
    {
        Agent.App.AddScenario<StopsAtOnce>();

        var exitCode = Agent.Run("capacity StopsAtOnce --from 2 --to 4 --warmup 0s --pause 0s --threshold 'StopsAtOnce errors < 1'");

        Assert.That(exitCode, Is.EqualTo(3));
        Assert.That(Result.Capacity, Is.Null);
        Assert.That(Agent.Output, Does.Contain("CANNOT TELL").And.Contain("seen enough").And.Not.Contain("The backend was"));
    }

    [Test]
    public void A_search_whose_file_cannot_be_written_is_invalid()
    {
        Agent.App.AddOutput(() =>
        {
            Directory.CreateDirectory(Path.Combine(Agent.Out, "capacity.json"));
            return null;
        });

        Assert.That(Agent.Run("capacity Ping --from 1 --to 1 -d 20ms --warmup 0s --threshold 'Ping errors < 1'"), Is.EqualTo(3));
        Assert.That(Agent.Output, Does.Match("capacity.json.? was not written"));
    }

    [Test, Explicit("Takes about a minute, and needs an idle machine."), Category("FullSize")]
    public async Task It_lands_within_10_percent_of_a_server_that_serves_250_requests_a_second()
    {
        var (gate, clock, freeAt) = (new Lock(), Stopwatch.StartNew(), TimeSpan.Zero);
        await using var server = new WebServer(async _ =>
        {
            TimeSpan wait;
            lock (gate)
            {
                var now = clock.Elapsed;
                freeAt = (freeAt > now ? freeAt : now) + TimeSpan.FromMilliseconds(4);
                wait = freeAt - now;
            }

            await Task.Delay(wait);
        });
        Agent.App.AddScenario<Get>();

        var exitCode = Agent.Run($"capacity Get --target {server.Url} --from 100/s -d 3s --pause 0s --threshold 'Get p90 < 150ms'");

        TestContext.Out.WriteLine(Agent.Output);
        Assert.That((exitCode, Result.LimitedBy), Is.EqualTo((0, CapacityLimit.Backend)));
        Assert.That(Result.Capacity, Is.EqualTo(250).Within(10).Percent);
    }

    private sealed class StopsAtOnce : ScenarioBase
    {
        public override Task Run(ISwarmAgent swarm)
        {
            swarm.StopRun("seen enough");
            return Task.CompletedTask;
        }
    }

    private sealed class Sits : ScenarioBase
    {
        private WebBot _bot;

        public override Task SetUp(ISwarmAgent swarm) => (_bot = Spawn<WebBot>()).Get("/join");

        public override Task Run(ISwarmAgent swarm) => swarm.UntilStopping();

        public override Task TearDown(ISwarmAgent swarm) => _bot.Get("/leave");
    }
}
