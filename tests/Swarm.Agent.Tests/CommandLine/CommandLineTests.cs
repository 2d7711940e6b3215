using Swarm.Agent.CommandLine;
using Swarm.Agent.Tests.Support;

namespace Swarm.Agent.Tests.CommandLine;

internal sealed class CommandLineTests : AgentFixture
{
    [TestCase("rnu Ping", "Did you mean run?")]
    [TestCase("Ping", "Write run Ping.")]
    [TestCase("-u 5 run Ping", "The verb comes first")]
    [TestCase("run", "Name a scenario")]
    [TestCase("run Pong", "There is no scenario \"Pong\". Did you mean Ping?")]
    [TestCase("run Ping --duraton 5s", "Did you mean --duration?")]
    [TestCase("run Ping -duration 5s", "Did you mean --duration?")]
    [TestCase("run Ping –duration 5s", "Did you mean --duration?")]
    [TestCase("run Ping -d", "--duration needs a value")]
    [TestCase("run Ping -d 30", "--duration \"30\" has no unit. Write 30s or 30m.")]
    [TestCase("run Ping -d 1m30", "\"1m30\" ends in a number with no unit")]
    [TestCase("run Ping -d 0s", "no time at all")]
    [TestCase("run Ping -d 1s -d 2s", "given twice")]
    [TestCase("run Ping -u 0", "The least is 1")]
    [TestCase("run Ping -u -3", "The least is 1")]
    [TestCase("run Ping -u 1,000", "not a whole number")]
    [TestCase("run Ping --rate 0/s -d 1s", "would start nothing")]
    [TestCase("run Ping --rate 5/s", "a rate needs an end")]
    [TestCase("run Ping --poisson", "Add --rate")]
    [TestCase("run Ping --stage 30s", "not a stage")]
    [TestCase("run Ping --stage 5s:0", "nothing would start")]
    [TestCase("run Ping --stage 5s:10 --stage 5s:10/s", "a stage ramps instances")]
    [TestCase("run Ping --shard 5/4", "not a shard")]
    [TestCase("run Ping --target localhost:5000", "not a URL")]
    [TestCase("run Ping --target ftp://localhost", "ftp")]
    [TestCase("run Ping --source-address 10.1", "not an IP address")]
    [TestCase("run Ping --ca-cert missing.pem", "missing.pem")]
    [TestCase("run Ping --threshold fast", "not a threshold")]
    [TestCase("run Ping --threshold 'Ping p99 < 1s in Pong'", "Did you mean Ping?")]
    [TestCase("run Ping --abort-on-breach", "no threshold to watch")]
    [TestCase("run Ping --set Server:Delay=1", "this agent has none")]
    [TestCase("run Ping --set GroupSize", "must be written as KEY=VALUE")]
    [TestCase("run Ping --local-agents 2", "UseCluster()")]
    [TestCase("run Ping Ping", "named twice")]
    [TestCase("run Ping:0 Browse:1", "The weight of Ping \"0\" is too small")]
    [TestCase("run Ping:9 Browse:1 -u 5", "need at least 10")]
    [TestCase("list --rate 5/s", "list does not take --rate")]
    [TestCase("list Pong", "Did you mean Ping?")]
    [TestCase("schema now", "one too many")]
    [TestCase("capacity Ping", "capacity needs a limit")]
    [TestCase("capacity Ping --from 5/s --to 9", "must agree")]
    public void One_slip_gives_exit_2_and_one_message_with_the_cure(string command, string message)
    {
        Assert.That(Agent.Run(command), Is.EqualTo(2));
        Assert.That(Agent.Output.Trim().Split('\n'), Has.One.Items.And.One.Contains(message));
        Assert.That(Agent.Out, Does.Not.Exist);
    }

    [Test]
    public void Problems_from_flags_variables_the_file_and_options_are_listed_together()
    {
        Agent.Config = """{ "graec": "5s" }""";
        Agent.Variables["SWARM_SEED"] = "soon";

        var problems = Agent.ProblemsWith("Group Pong -d 30 --bogus=1 --set GroupSize=99 --ca-cert missing.pem");

        Assert.That(problems, Has.Count.EqualTo(7));
        foreach (var word in (string[])["graec", "SWARM_SEED", "Pong", "--duration", "--bogus", "GroupSize", "missing.pem"])
        {
            Assert.That(problems, Has.One.Contains(word));
        }
    }

    [TestCase("ping -d 1m30s")]
    [TestCase("--duration=90s Ping")]
    [TestCase("--insecure Ping -d 1.5m")]
    public void Flags_may_stand_anywhere_and_a_scenario_in_any_case(string arguments) =>
        Assert.That(Agent.Plan(arguments).Plan.Scenarios.Single().Load.Duration, Is.EqualTo(TimeSpan.FromSeconds(90)));

    [Test]
    public void Help_for_every_verb_has_an_example_and_fits_80_columns()
    {
        Assert.That(Agent.Run("--help"), Is.Zero);
        foreach (var verb in Agent.App.Definition.All<Verb>())
        {
            Assert.That(Agent.Output, Does.Contain($"\n  {verb.Examples[0]}").And.Contain($"\n  {verb.Name} "));
            Assert.That(Agent.Run($"{verb.Name} --help"), Is.Zero);
        }

        var examples = Agent.App.Definition.All<Verb>().SelectMany(verb => verb.Examples).ToList();
        Assert.That(
            Agent.Output.Split('\n').Select(line => line.TrimEnd()).Where(line => !examples.Contains(line.Trim())),
            Has.All.Length.AtMost(80));
    }
}
