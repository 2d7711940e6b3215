using Microsoft.Extensions.Logging;
using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Agent.Redaction;
using Swarm.Agent.Running;
using Swarm.Agent.Tests.Support;
using Swarm.Results;

namespace Swarm.Agent.Tests.Planning;

internal sealed class SecretTests : AgentFixture
{
    private const string Flags = "--set Password=hush-option -H 'Authorization: Bearer hush-header' " +
        "--target 'http://localhost:1/?key=hush-query&v=2'";

    [Test]
    public void A_scenario_that_repeats_every_secret_leaks_none_to_the_console_or_any_file()
    {
        Agent.App.AddScenario<Blabs>();

        Assert.That(Agent.Run("run Blabs " + Flags), Is.EqualTo(1), () => Agent.Output);

        var files = Directory.GetFiles(Agent.Out, "*", SearchOption.AllDirectories);
        Assert.That(files.Select(Path.GetFileName), Is.SupersetOf(["result.json", "run.json"]));
        Assert.That(files.Select(File.ReadAllText).Append(Agent.Output), Has.None.Contains("hush"));
        Assert.That(Agent.Result.Failures.Single().Message, Does.EndWith("*** *** *** *** v=2"));
    }

    [TestCase("--hedaer 'Authorization: hush'")]
    [TestCase("--hedaer=Authorization:hush")]
    [TestCase("--header hush")]
    [TestCase("--header 'Bearer hush=='")]
    [TestCase("--header Authorization: Bearer hush")]
    [TestCase("--target user:hush@localhost:80/x")]
    [TestCase("--target ws://user:hu?sh@local?host/?key=hush")]
    [TestCase("--target ftp://user:hush@localhost/?key=hush")]
    [TestCase("--proxy socks5://user:hush/x@localhost")]
    [TestCase("--proxy ftp://user:hush@localhost")]
    [TestCase("ws://localhost/?key=hush")]
    [TestCase("--set Pasword=hush")]
    [TestCase("Password=hush")]
    [TestCase("--set Pin=hush")]
    public void A_refusal_does_not_quote_a_secret(string slip)
    {
        Agent.App.AddScenario<Blabs>();
        Assert.That(Agent.ProblemsWith("Blabs " + slip), Has.None.Contains("hush"));
    }

    [Test]
    public void A_stored_run_is_planned_again_once_its_secrets_are_given_again()
    {
        Agent.App.AddScenario<Blabs>();
        Agent.Run("run Blabs --seed 42 --call-timeout 3s " + Flags);
        var stored = RequestFile.Read(Agent.Out);
        Agent.Variables.Remove("SWARM_OUT");
        Agent.Config = """{ "callTimeout": "9s", "seed": 1 }""";

        var missing = Assert.Throws<UsageException>(() => Planner.Replan(Agent.Read(""), stored)).Problems;
        Assert.That(missing, Has.Count.EqualTo(3).And.All.Contains("was not stored"));

        Agent.Variables["SWARM_SET__Password"] = "again";
        Agent.Variables["SWARM_HEADER__Authorization"] = "Bearer again";
        var request = Planner.Replan(Agent.Read("--target http://localhost:2"), stored).Request;
        Assert.That((request.Plan.Seed, request.Settings.Get(TransportSettings.CallTimeout)), Is.EqualTo((42, TimeSpan.FromSeconds(3))));
        Assert.That(request.Plan.Scenarios[0].Options["Password"], Is.EqualTo("again"));
        Assert.That(request.Settings.Map(TransportSettings.Headers).Values, Is.EqualTo(["Bearer again"]));
        Assert.That(request.Settings.Has(GeneralSettings.Out), Is.False);
    }

    [TestCase("ws://localhost:1/ws?key=hush-again", true)]
    [TestCase("ws://localhost:2/ws?key=hush-again", false)]
    public void A_hidden_target_is_taken_from_a_variable_only_if_it_is_the_same_server(string target, bool isTaken)
    {
        Agent.App.AddScenario<Blabs>();
        Agent.Run("run Blabs --target 'ws://localhost:1/ws?key=hush-query'");
        var stored = RequestFile.Read(Agent.Out);
        Agent.Variables.Remove("SWARM_OUT");
        Agent.Variables["SWARM_TARGET"] = target;

        Assert.That(() => Planner.Replan(Agent.Read(""), stored), isTaken ? Throws.Nothing : Throws.TypeOf<UsageException>());
    }

    [TestCase("a hush-he… b hush-h…", "a ***… b ***…")]
    [TestCase("hush-header…", "***…")]
    [TestCase("hush-… hush-head", "hush-… hush-head")]
    public void A_secret_that_was_cut_short_is_hidden(string text, string shown) =>
        Assert.That(new Secrets(["hush-header"]).Redact(text), Is.EqualTo(shown));

    [Test]
    public void The_trace_of_a_failure_of_Swarm_itself_has_no_secret()
    {
        Agent.App.AddScenario<Blabs>().AddFeatures(new Broken());

        Assert.That(Agent.Run("run Blabs " + Flags), Is.EqualTo(3));
        Assert.That(Agent.Output, Does.Contain("Swarm itself failed").And.Contain("the key is ***").And.Not.Contain("hush"));
    }

    private sealed class Broken : IOutputFeature
    {
        public RunOutput CreateOutput(ActiveRun run) => throw new InvalidOperationException("the key is hush-query");
    }

    private sealed class Blabs : ScenarioBase
    {
        [ScenarioOption("", Secret = true)]
        public string Password { get; set; }

        [ScenarioOption("", Secret = true)]
        public string Fallback { get; set; } = "hush-default";

        [ScenarioOption("", Secret = true)]
        public int Pin { get; set; }

        public override Task Run(ISwarmAgent swarm)
        {
            var all = $"{Password} {Fallback} hush-header hush-query v=2";
            swarm.Log.LogWarning("{Secrets}", all);
            swarm.Metrics.Count(all);
            throw new InvalidOperationException(all);
        }
    }
}
