using System.Net.Http.Json;
using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Http.Features;
using Microsoft.Extensions.Logging;
using Swarm.Agent.Tests.Support;

namespace Swarm.Agent.Tests.Redaction;

internal sealed class LeakTests : AgentFixture
{
    private const string Pin = "730519846";

    [Test]
    public void No_output_of_a_run_shows_what_its_bots_sent_or_received_as_a_secret()
    {
        using var server = new WebServer(context =>
        {
            if (context.Request.Path != "/refuse")
            {
                return context.Response.WriteAsync("""{"steamTicket":"hush-ticket","tokenLifetimeMs":900}""");
            }

            context.Response.StatusCode = 403;
            context.Features.Get<IHttpResponseFeature>().ReasonPhrase = $"no hush-json {Pin} hush%20form1 hush-query hush-ticket hush-0";
            return Task.CompletedTask;
        });
        Agent.App.AddScenario<LogsIn>();

        Assert.That(Agent.Run($"run LogsIn -i 5 --trace --log-level debug --target {server.Url}"), Is.EqualTo(1), () => Agent.Output);

        var files = Directory.GetFiles(Agent.Out, "*", SearchOption.AllDirectories);
        Assert.That(files.Select(Path.GetFileName), Is.SupersetOf(["result.json", "report.html", "junit.xml", "summary.md", "trace.json"]));
        Assert.That(files, Has.Some.Contains("stories"));
        Assert.That(files.Where(file => File.ReadAllText(file).Contains("hush") || File.ReadAllText(file).Contains(Pin)), Is.Empty);
        Assert.That(Agent.Output, Does.Not.Contain("hush").And.Not.Contain(Pin));
        Assert.That(Agent.Result.Failures.Select(failure => (failure.Message, failure.Count)), Is.EquivalentTo(
        [
            ("GET /refuse answered 403 no *** *** *** *** *** ***", 5L),
            ("""InvalidOperationException: {"steamTicket":"***","tokenLifetimeMs":900} after ***""", 5L),
        ]));
    }

    private sealed class Player(BotRuntime runtime, BotConnection connection) : BotClientBase(runtime)
    {
        public BotConnection Connection => connection;
    }

    private sealed class LogsIn : ScenarioBase
    {
        private Player _player;

        public override async Task SetUp(ISwarmAgent swarm)
        {
            _player = Spawn<Player>();
            var http = _player.Connection.Http;
            await http.PostAsJsonAsync("/login", new { pwd = "hush-json", pin = Pin });
            await http.PostAsync("/login?token=hush-query", new FormUrlEncodedContent([new("password", "hush form1")]));

            // Enough to push the logins out of the flight recorder, and the first token out of the latest.
            for (var number = 0; number < 40; number++)
            {
                _player.Connection.Token = $"hush-{number}";
                await http.GetAsync("/ping");
            }
        }

        public override async Task Run(ISwarmAgent swarm)
        {
            var other = Spawn<Player>().Connection.Http;
            using var refusal = await other.GetAsync("/refuse");
            swarm.Log.LogWarning("{Reason}", refusal.ReasonPhrase);
            swarm.Metrics.Count("GET /join?token=hush-name");
            throw new InvalidOperationException($"{await other.GetStringAsync("/ping")} after hush-1");
        }
    }
}
