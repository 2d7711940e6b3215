using System.Net;
using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Cluster.Ssh;
using Swarm.Cluster.Ssh.Link;
using Swarm.Results;

namespace Swarm.Cluster.Tests.Ssh;

internal sealed class FleetPlanTests
{
    private static readonly MachineFacts Roomy = new(4, new SocketBudget(1_000_000, 28_000), 16L << 30, ["10.0.0.5"]);

    [Test]
    public void Agents_follow_the_cores_and_take_turns_between_the_machines()
    {
        var plan = Plan(1000, [Roomy, Roomy with { Cores = 8 }]);

        Assert.That(plan.Problems(), Is.Empty);
        Assert.That(plan.Names()[0], Is.EqualTo(["1-A", "4-A"]));
        Assert.That(plan.Names()[1], Is.EqualTo(["2-B", "3-B", "5-B", "6-B"]));
    }

    [Test]
    public void A_small_run_gets_one_agent_a_machine_under_the_machine_s_name() =>
        Assert.That(Plan(2, [Roomy, Roomy]).Names().SelectMany(names => names), Is.EqualTo(["A", "B"]));

    [Test]
    public void One_low_descriptor_limit_makes_more_agents_and_leaves_the_shares_alone()
    {
        var plan = Plan(10_000, [Roomy, Roomy with { Sockets = new SocketBudget(4096, 28_000) }]);

        Assert.That(plan.Agents, Is.EqualTo([4, 4]));
        Assert.That(plan.Problems(), Is.Empty);
    }

    [Test]
    public void Descriptors_ports_and_memory_are_all_reported()
    {
        var problems = Plan(80_000, [Roomy with { Sockets = new SocketBudget(1024, 28_000), FreeBytes = 1L << 30 }]).Problems();

        Assert.That(string.Join('\n', problems), Does.Match("^A: .* only 1,024 files.*\nA: .*3 source addresses.*\nA: .*memory is free"));
    }

    [Test]
    public void Each_machine_counts_only_its_own_source_addresses()
    {
        MachineFacts[] machines =
            [Roomy with { Addresses = ["10.0.0.5", "10.0.0.6"] }, Roomy with { Addresses = ["10.0.0.7"] }, Roomy with { Addresses = [] }];

        var problems = Plan(120_000, machines, "10.0.0.5", "10.0.0.6", "10.0.0.7").Problems().ToList();

        Assert.That(problems, Has.None.StartsWith("A:").And.One.Match("B: .*2 source addresses").And.One.StartsWith("C: no --source"));
    }

    private static FleetPlan Plan(int instances, MachineFacts[] machines, params string[] sources)
    {
        var transport = new TransportOptions { Target = new Uri("ws://10.0.0.1/") };
        Array.ForEach(sources, source => transport.SourceAddresses.Add(IPAddress.Parse(source)));
        var plan = new RunPlan { Seed = 1, Scenarios = [new ScenarioPlan("Knock", new LoopingPlan(instances))] };
        return new FleetPlan(
            [.. machines.Select((facts, index) => (new SshHost(null, $"{(char)('A' + index)}", null), facts))],
            machines.Length,
            new RunRequest(plan, SettingValues.Empty),
            transport);
    }
}
