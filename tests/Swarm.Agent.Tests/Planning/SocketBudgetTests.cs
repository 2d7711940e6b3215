using System.Net;
using Swarm.Agent.Planning;
using Swarm.Agent.Tests.Support;

namespace Swarm.Agent.Tests.Planning;

internal sealed class SocketBudgetTests : AgentFixture
{
    private static readonly SocketBudget Budget = new(Descriptors: 20_000, Ports: 28_232);

    [TestCase("Ping -u 1000 -d 1s", "ws://localhost", true)]
    [TestCase("Ping -u 500 -d 1s", "ws://localhost", false)]
    [TestCase("Ping -u 1000 -d 1s --shard 1/2", "ws://localhost", false)]
    [TestCase("Ping -u 1000 -d 1s --rate 1/s", "ws://localhost", false)]
    [TestCase("Ping -u 1000 -d 1s", "memory://game", false)]
    public void Only_a_plan_that_plainly_cannot_fit_the_descriptor_limit_is_refused(string arguments, string target, bool isRefused) =>
        Assert.That(
            (Budget with { Descriptors = 1024 }).ProblemWith(Agent.Plan(arguments), To(target)),
            isRefused ? Does.Contain("only 1,024").And.Contain("ulimit -n") : Is.Null);

    [TestCase(25_000, 1, "use --local-agents 2.")]
    [TestCase(250_000, 1, "use --local-agents 13. A source address has 28,232 ports")]
    [TestCase(250_000, 12, "each of the 12 agents may open only 20,000")]
    [TestCase(250_000, 13, "at least 9 source addresses, and connect faster from 18.")]
    [TestCase(2_000_000, 1, "split the run over 103 agents.")]
    public void A_refusal_says_how_many_agents_and_source_addresses_it_takes(int instances, int processes, string advice) =>
        Assert.That(Budget.ProblemWith(Agent.Plan($"Ping -u {instances} -d 1s"), To("ws://10.0.0.1"), processes), Does.Contain(advice));

    [TestCase("ws://10.0.0.1", 9, false)]
    [TestCase("ws://10.0.0.1", 8, true)]
    [TestCase("ws://name.of.many.addresses", 0, false)]
    public void A_plan_that_follows_the_advice_is_accepted(string target, int sources, bool isRefused)
    {
        var transport = To(target);
        Enumerable.Range(1, sources).ToList().ForEach(last => transport.SourceAddresses.Add(IPAddress.Parse($"10.0.1.{last}")));

        Assert.That(Budget.ProblemWith(Agent.Plan("Ping -u 250000 -d 1s"), transport, processes: 13), isRefused ? Is.Not.Null : Is.Null);
    }

    private static TransportOptions To(string target) => new() { Target = new Uri(target) };
}
