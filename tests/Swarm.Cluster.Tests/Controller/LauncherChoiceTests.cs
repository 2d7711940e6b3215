using Swarm.Agent.CommandLine;
using Swarm.Agent.Display;
using Swarm.Agent.Planning;
using Swarm.Agent.Verbs;
using Swarm.Cluster.Controller;
using Swarm.Cluster.TestAgent;
using Swarm.Cluster.Tests.Support;

namespace Swarm.Cluster.Tests.Controller;

internal sealed class LauncherChoiceTests
{
    [TestCase("""{ "ssh": ["a"] }""", "", "ssh")]
    [TestCase("""{ "ssh": ["a"] }""", "--local-agents 2", "local-agents")]
    [TestCase("""{ "join": "localhost", "agents": 3 }""", "--ssh a", "ssh")]
    [TestCase("""{ "join": "far.example", "agents": 3 }""", "--join localhost", "join agents")]
    [TestCase("""{ "localAgents": 2, "environments": { "big": { "ssh": ["a"] } } }""", "--env big", "ssh")]
    public void The_strongest_source_says_how_agents_are_started(string config, string flags, string kept)
    {
        using var files = new Scratch();
        File.WriteAllText(files["swarm.json"], config);
        var runner = new CommandRunner(
            TestAgentApp.Create().Definition,
            new Terminal(TextWriter.Null, TextWriter.Null),
            new Dictionary<string, string> { ["SWARM_CONFIG"] = files["swarm.json"] });

        var settings = Planner.Plan(runner.Read(new RunVerb(), $"Knock {flags}".Trim().Split(' '), default)).Request.Settings;

        Assert.That(new ClusterLauncher().Settings.Where(settings.Has).Select(setting => setting.Name), Is.EqualTo(kept.Split(' ')));
    }
}
