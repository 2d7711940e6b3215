using System.Text.Json;
using Swarm.Agent.Tests.Support;
using Swarm.Results;

namespace Swarm.Agent.Tests.Planning;

internal sealed class LoadShapeTests : AgentFixture
{
    [SetUp]
    public void AddShapes() => Agent.App.AddScenario<Surges>()
        .AddLoadShape("Surge", new Formula(LoadUnit.StartsPerSecond, seconds => 40 * seconds))
        .AddLoadShape("tide", new Formula(LoadUnit.Instances, seconds => 2 + seconds, TimeSpan.FromSeconds(8)));

    [TestCase("Ping --shape surge -d 2s", "the shape Surge, peaking at 80/s for 2s")]
    [TestCase("Ping --shape surge -d 2s -u 5 --poisson", "the shape Surge, peaking at 80/s at random (up to 5 instances) for 2s")]
    [TestCase("Ping --shape tide", "the shape tide, peaking at 10 instances over 8s")]
    [TestCase("Ping:3 Browse:1 --shape tide", "75% of the shape tide, peaking at 10 instances over 8s")]
    [TestCase("Ping Browse --shape tide", "50% of the shape tide, peaking at 10 instances over 8s")]
    [TestCase("Surges", "the shape Surge, peaking at 40/s for 1s")]
    [TestCase("Surges -u 5", "the shape Surge, peaking at 40/s (up to 5 instances) for 1s")]
    [TestCase("Surges -i 1", "the shape Surge, peaking at 40/s for 1s or 1 iteration")]
    [TestCase("Surges --rate 5/s", "5/s for 1s")]
    [TestCase("Surges --stage 2s:5", "0 instances to 5 instances over 2s")]
    [TestCase("Surges --shape tide", "the shape tide, peaking at 10 instances over 8s")]
    public void A_shape_is_chosen_by_name_and_replaces_what_it_contradicts(string arguments, string load) =>
        Assert.That(Agent.Plan(arguments).Plan.Scenarios[0].Load.Describe(), Is.EqualTo(load));

    [TestCase("Ping --shape wave -d 1s", "There is no load shape \"wave\". Name one of: Surge, tide.")]
    [TestCase("Ping --shape surge", "the shape Surge has no length of its own. Add --duration.")]
    [TestCase("Ping --shape surge -d 1s --rate 5/s", "the shape Surge sets the level")]
    [TestCase("Ping --shape tide --stage 1s:5", "the shape tide sets the level")]
    [TestCase("Ping --shape tide -u 5", "the shape tide sets the level")]
    public void What_does_not_fit_a_shape_is_refused(string arguments, string problem) =>
        Assert.That(Agent.ProblemsWith(arguments).Single(), Does.Contain(problem));

    [TestCase(double.NaN, "gave the level NaN at 1.5s. A level is a number from 0 to 10,000,000.")]
    [TestCase(-1, "gave the level -1 at 1.5s.")]
    [TestCase(double.PositiveInfinity, "gave the level Infinity at 1.5s.")]
    [TestCase(1e9, "gave the level 1000000000 at 1.5s.")]
    [TestCase(0, "is at 0 for all of 2s")]
    [TestCase(null, "threw InvalidOperationException at 1.5s: ")]
    public void A_shape_that_no_load_can_follow_is_refused_before_the_run(double? level, string problem)
    {
        Agent.App.AddLoadShape("bad", new Formula(LoadUnit.Instances, seconds => seconds < 1.5 ? 0 : level.Value));

        Assert.That(Agent.ProblemsWith("Ping --shape bad -d 2s").Single(), Does.StartWith($"The load shape bad {problem}"));
    }

    [Test]
    public void A_name_is_taken_once() =>
        Assert.Throws<ArgumentException>(() => Agent.App.AddLoadShape("SURGE", new Formula(LoadUnit.Instances, _ => 1)));

    [Test]
    public void A_shapes_result_names_it_and_opens_without_its_code()
    {
        Agent.Run("run Surges --warmup 500ms");
        using var stranger = new TestAgent();
        stranger.Run($"report {Agent.Out}");

        Assert.That((Agent.Result.Iterations.Passed, Agent.Result.Warmup.Iterations.Passed), Is.EqualTo((20, 10)), Agent.Output);
        Assert.That(File.ReadAllText(Path.Combine(stranger.Out, "report.html")), Does.Contain("the shape Surge"), stranger.Output);
    }

    [TestCase(
        """{"instances":4,"poisson":false,"stages":[],"iterations":40,"firstIteration":0,"firstInstance":0}""",
        "4 instances for 40 iterations")]
    [TestCase(
        """{"instances":1000,"rate":0,"poisson":true,"stages":[{"duration":"00:00:02","target":50}],"share":{"weights":[3,1],"index":1},"""
        + "\"firstIteration\":0,\"firstInstance\":0}",
        "25% of 0/s to 50/s over 2s at random (up to 1,000 instances)")]
    [TestCase(
        """{"instances":2,"poisson":false,"stages":[],"iterations":2,"firstIteration":7,"firstInstance":3,"""
        + "\"rerunStoppingAfter\":\"00:00:10\"}",
        "2 instances for 2 iterations")]
    public void A_plan_of_format_version_1_is_read_and_written_as_it_was(string json, string load)
    {
        var plan = JsonSerializer.Deserialize<LoadPlan>(json, ResultJson.Compact);

        Assert.That((plan.Describe(), JsonSerializer.Serialize(plan, ResultJson.Compact)), Is.EqualTo((load, json)));
    }

    [TestCase(1000, 0)]
    [TestCase(999, 1)]
    public void A_baseline_with_the_cap_of_earlier_releases_has_the_same_plan_as_a_run_with_none(int cap, int differences) => Assert.That(
        PlanFacts.Differences(Agent.Plan($"Ping --rate 5/s -d 1s -u {cap}").Plan, Agent.Plan("Ping --rate 5/s -d 1s").Plan).Count(),
        Is.EqualTo(differences));

    [TestCase("Ping --rate 5/s -d 1s")]
    [TestCase("Ping --shape tide")]
    [TestCase("Surges -u 9")]
    public void A_new_plan_survives_being_stored(string arguments)
    {
        var plan = Agent.Plan(arguments).Plan.Scenarios[0].Load;
        var stored = JsonSerializer.Deserialize<LoadPlan>(JsonSerializer.Serialize(plan, ResultJson.Indented), ResultJson.Compact);

        Assert.That((stored.GetType(), stored.Describe()), Is.EqualTo((plan.GetType(), plan.Describe())));
    }

    [Load(Shape = "surge", Duration = "1s")]
    private sealed class Surges : Ping;

    private sealed record Formula(LoadUnit Unit, Func<double, double> Level, TimeSpan? Length = null) : ILoadShape
    {
        public double LevelAt(TimeSpan time) => Level(time.TotalSeconds);
    }
}
