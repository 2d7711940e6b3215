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

    [Test]
    public void A_story_shows_REST_bodies_without_their_secrets()
    {
        using var server = new WebServer(context =>
        {
            context.Response.Headers.SetCookie = "node=hush-cookie; Path=/";
            return context.Response.WriteAsync(context.Request.Path.Value switch
            {
                "/login" => """{"token":"hush-token","level":7}""",
                "/save" => "\u0001hush-binary",
                _ => new string('x', 3000),
            });
        });
        Agent.App.AddScenario<Saves>();

        Assert.That(Agent.Run($"run Saves --target {server.Url}"), Is.EqualTo(1), () => Agent.Output);

        var story = File.ReadAllText(Directory.GetFiles(Path.Combine(Agent.Out, "stories"), "*.txt").Single());
        Assert.That(story, Does.Contain("""{"name":"ada","password":"***"}""").And.Contain("""{"token":"***","level":7}"""));
        Assert.That(story, Does.Contain("slot=1 of ***").And.Contain("(12 bytes, not text)").And.Contain("(3000 bytes, not kept)"));
        Assert.That(Directory.GetFiles(Agent.Out, "*", SearchOption.AllDirectories).Select(File.ReadAllText), Has.None.Contains("hush"));
    }

    [Test]
    public void No_output_shows_a_proxys_password()
    {
        using var proxy = new WebServer(context =>
        {
            context.Response.StatusCode = 407;
            context.Features.Get<IHttpResponseFeature>().ReasonPhrase = $"not {context.Request.Headers.ProxyAuthorization} hush@word";
            return Task.CompletedTask;
        });
        Agent.App.AddScenario<Get>();

        Assert.That(Agent.Run($"run Get --target {proxy.Url} --proxy ada:hush%40word@{new Uri(proxy.Url).Authority}"), Is.EqualTo(1));

        var outputs = Directory.GetFiles(Agent.Out, "*", SearchOption.AllDirectories).Select(File.ReadAllText).Append(Agent.Output);
        Assert.That(outputs, Has.None.Contains("hush").And.None.Contains(Convert.ToBase64String("ada:hush@word"u8)));
        Assert.That(Agent.Result.Failures[0].Message, Does.Contain("refused the tunnel with HTTP 407 not Basic ***"));
    }

    private sealed class Saves : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            var http = Spawn<Player>().Connection.Http;
            (await http.PostAsJsonAsync("/login", new { name = "ada", password = "hush-json" })).Dispose();
            (await http.PutAsync("/save", new StringContent("slot=1 of hush-cookie"))).Dispose();
            await http.GetStringAsync("/large");
            throw new InvalidOperationException("The end");
        }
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
