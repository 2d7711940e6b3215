using Swarm.Agent.Tests.Support;
using Swarm.Results;

namespace Swarm.Agent.Tests.Planning;

internal sealed class PlannerTests : AgentFixture
{
    [SetUp]
    public void AddScenarios() => Agent.App.AddScenario<Loops>().AddScenario<Arrives>().AddScenario<Ramps>().AddScenario<Match>();

    [TestCase("Ping", "u1 i1")]
    [TestCase("Ping -u 10", "u10 i10")]
    [TestCase("Ping -i 10", "u1 i10")]
    [TestCase("Ping --users 10 -d 5s", "u10 d5s")]
    [TestCase("Ping --rate 90/m -d 5s", "1.5/s d5s")]
    [TestCase("Ping --stage 30s:100", "u0 stages1")]
    [TestCase("Ping --stage 1m:50/s --stage 5s:0 -u 20", "u20 0/s stages2")]
    [TestCase("Loops", "u500 d5m warm30s")]
    [TestCase("Loops -u 10", "u10 d5m warm30s")]
    [TestCase("Loops -d 10s", "u500 d10s warm30s")]
    [TestCase("Loops -i 1", "u1 i1")]
    [TestCase("Loops --rate 5/s", "5/s d5m warm30s")]
    [TestCase("Loops --stage 10s:5", "u0 stages1 warm30s")]
    [TestCase("Arrives -u 10", "u10 20/s poisson i100")]
    [TestCase("Arrives --rate 5/s", "u50 5/s poisson i100")]
    [TestCase("Arrives -d 5s --poisson false", "u50 20/s d5s")]
    [TestCase("Arrives --stage 10s:5", "u0 stages1")]
    [TestCase("Ramps -u 10", "u10 d1m30s")]
    [TestCase("Ramps -d 10s", "u0 stages2 d10s")]
    public void Flags_replace_the_defaults_that_they_contradict_and_keep_the_rest(string arguments, string load)
    {
        var plan = Agent.Plan(arguments).Plan;
        Assert.That(
            Describe(plan.Scenarios[0].Load) + (plan.Warmup > TimeSpan.Zero ? $" warm{Figures.Duration(plan.Warmup)}" : ""),
            Is.EqualTo(load));
    }

    [Test]
    public void A_mix_by_weight_shares_one_load()
    {
        var scenarios = Agent.Plan("Loops:75 Arrives:25 -u 8 -d 1s").Plan.Scenarios;
        Assert.That(scenarios.Select(plan => Describe(plan.Load)), Has.All.EqualTo("u8 d1s"));
        Assert.That(scenarios.Select(plan => plan.Load.Share.Weights[plan.Load.Share.Index]), Is.EqualTo([3, 1]));
    }

    [Test]
    public void Without_weights_or_a_size_each_scenario_keeps_its_own_plan()
    {
        Agent.Config = """{ "mix": ["Ping", "Loops"], "scenarios": { "Ping": { "rate": "7/s", "duration": "1h" } } }""";
        var scenarios = Agent.Plan("-d 2s").Plan.Scenarios;
        Assert.That(scenarios.Select(plan => Describe(plan.Load)), Is.EqualTo(["7/s d2s", "u500 d2s"]));
        Assert.That(scenarios.Select(plan => plan.Load.Share), Has.All.Null);
    }

    [TestCase("Match", "Server 2")]
    [TestCase("Match -u 41 -d 1s", "Server 11")]
    [TestCase("Match:1 Ping:1 -u 40 -d 1s", "Server 5")]
    [TestCase("Match --supported-by Server=200", "Server 200")]
    [TestCase("Match --supported-by server=0 --supported-by Ping=3", "Ping 3")]
    public void Supporting_scenarios_come_from_the_attribute_or_a_setting(string arguments, string support) => Assert.That(
        Agent.Plan(arguments).Plan.Scenarios.Where(plan => plan.IsSupporting).Select(plan => $"{plan.Name} {plan.Load.PlannedInstances}"),
        Is.EqualTo([support]));

    [Test]
    public void Thresholds_add_up_and_only_a_limit_on_the_same_figure_replaces_one()
    {
        Agent.Config = """{ "thresholds": ["Loops p99 < 1s per 5s"] }""";
        Assert.That(
            Agent.Plan("Loops --threshold 'Loops p99<200ms' --threshold 'Loops p99 > 1ms'").Plan.Thresholds,
            Is.EqualTo(["Loops errors < 1%", "Loops p99 < 1s per 5s", "Loops p99<200ms", "Loops p99 > 1ms"]));
    }

    [Test]
    public void Shards_agree_on_a_seed_without_being_given_one() =>
        Assert.That(Agent.Plan("Ping --shard 1/2").Plan.Seed, Is.EqualTo(Agent.Plan("Ping --shard 2/2").Plan.Seed));

    private static string Describe(LoadPlan load)
    {
        var (shape, rate) = ((StagedShape)load.Shape, load as RatePlan);
        string[] parts =
        [
            rate is null ? $"u{shape.From}" : rate.MaxInstances is { } most ? $"u{most}" : null,
            rate is null ? null : Figures.Rate(shape.From),
            rate?.Poisson == true ? "poisson" : null,
            shape.Stages.Count > 0 ? $"stages{shape.Stages.Count}" : null,
            load.Duration is { } duration ? $"d{Figures.Duration(duration)}" : null,
            load.Iterations is { } iterations ? $"i{iterations}" : null,
        ];
        return string.Join(' ', parts.OfType<string>());
    }

    [Load(Instances = 500, Duration = "5m", Warmup = "30s"), Threshold("Loops p99 < 100ms"), Threshold("Loops errors < 1%")]
    private sealed class Loops : Ping;

    [Load(Rate = "20/s", Poisson = true, Instances = 50, Iterations = 100)]
    private sealed class Arrives : Ping;

    [Load(Stages = ["30s:100", "1m:100"])]
    private sealed class Ramps : Ping;

    [SupportedBy(typeof(Server), Instances = 2, OneForEvery = 4)]
    private sealed class Match : Ping;

    private sealed class Server : Ping;
}
