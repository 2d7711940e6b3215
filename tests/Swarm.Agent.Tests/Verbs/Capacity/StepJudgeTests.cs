using Swarm.Agent.Verbs.Capacity;
using Swarm.Results;

namespace Swarm.Agent.Tests.Verbs.Capacity;

internal sealed class StepJudgeTests
{
    private static readonly OperationResult Iteration = Row(OperationKind.Iteration, "Play", 20);
    private static readonly OperationResult Call = Row(OperationKind.Call, "Move", 20);
    private static readonly FailureGroup Failure = new() { Id = "1", Scenario = "Play", Step = FailureStep.Run, Cause = "", Message = "" };

    private static readonly RunResult Sound = new()
    {
        Seed = 1,
        Verdict = Verdict.Passed,
        Reasons = [],
        Iterations = new IterationCounts(100, 100, 0, 0, 0),
        Operations = [Iteration, Call],
        StartsEndedSeconds = 10,
        Plan = new RunPlan
        {
            Seed = 1,
            Scenarios = [new ScenarioPlan("Play", new RatePlan(10) { Duration = TimeSpan.FromSeconds(10), MaxInstances = 5 })],
        },
    };

    private static readonly RunResult Failed = Sound with { Verdict = Verdict.Failed };
    private static readonly RunResult TooSlow = Failed with { Thresholds = [Limit(ThresholdStatus.Broken)] };
    private static readonly RunResult Capped = TooSlow with { Gauges = [new GaugeResult(GaugeNames.QueuedStarts, 0, 30, 60, 0)] };

    private static readonly Dictionary<string, RunResult> Steps = new()
    {
        ["sound"] = Sound,
        ["stopped early"] = Sound with { StartsEndedSeconds = 1 },
        ["failed early by the scenario"] = Failed with { StartsEndedSeconds = 1 },
        ["times that drift a little"] = Sound with { QueueGrowth = 0.0004 },
        ["a growing queue"] = Sound with { QueueGrowth = 0.05 },
        ["a slow backend"] = TooSlow with { Operations = [Iteration, Row(OperationKind.Call, "Move", 290)] },
        ["slow by its own pauses"] = TooSlow,
        ["no call"] = TooSlow with { Operations = [Iteration] },
        ["its own exception"] = Failed with { Failures = [Failure] },
        ["a wrong reply"] = Failed with { Failures = [Failure with { IsAssert = true }] },
        ["a failed call"] = Failed with { Operations = [Call with { Errors = 1 }], Failures = [Failure with { Operations = ["Move"] }] },
        ["no data"] = Failed with { Thresholds = [Limit(ThresholdStatus.NoData)] },
        ["a cap that is too low"] = Capped,
        ["a cap that a slow backend filled"] = Capped with { Operations = [Iteration, Row(OperationKind.Call, "Move", 90)] },
        ["an overloaded agent"] = TooSlow with { Health = [new AgentHealth { Agent = "local", WasOverloaded = true }] },
    };

    [TestCase("sound", null)]
    [TestCase("stopped early", CapacityLimit.Scenario)]
    [TestCase("failed early by the scenario", CapacityLimit.Scenario)]
    [TestCase("times that drift a little", null)]
    [TestCase("a growing queue", CapacityLimit.Backend)]
    [TestCase("a slow backend", CapacityLimit.Backend)]
    [TestCase("slow by its own pauses", CapacityLimit.Scenario)]
    [TestCase("no call", CapacityLimit.Scenario)]
    [TestCase("its own exception", CapacityLimit.Scenario)]
    [TestCase("a wrong reply", CapacityLimit.Backend)]
    [TestCase("a failed call", CapacityLimit.Backend)]
    [TestCase("no data", CapacityLimit.Scenario)]
    [TestCase("a cap that is too low", CapacityLimit.Swarm)]
    [TestCase("a cap that a slow backend filled", CapacityLimit.Backend)]
    [TestCase("an overloaded agent", CapacityLimit.Swarm)]
    public void The_backend_is_named_only_when_it_was_the_limit(string step, CapacityLimit? limit)
    {
        var judge = new StepJudge();
        judge.Judge(10, Sound, "step-01");

        Assert.That(judge.Judge(20, Steps[step], "step-02").LimitedBy, Is.EqualTo(limit));
    }

    [Test]
    public void Asserts_that_always_fail_at_the_first_level_are_the_backends_once_they_hold_at_a_lower_one([Values] bool holdLower)
    {
        var (judge, allWrong) = (new StepJudge(), Steps["a wrong reply"] with { Iterations = new IterationCounts(100, 0, 100, 0, 0) });
        var first = judge.Judge(10, allWrong, "step-01");

        judge.Judge(5, holdLower ? Sound : allWrong, "step-02");

        Assert.That(
            (judge.Reconsider(first).LimitedBy, judge.Reconsider(first).Verdict),
            Is.EqualTo(holdLower ? (CapacityLimit.Backend, Verdict.Failed) : (CapacityLimit.Scenario, Verdict.Invalid)));
    }

    [Test]
    public void Asserts_that_fail_in_only_some_iterations_of_the_first_level_are_the_backends() => Assert.That(
        new StepJudge().Judge(10, Steps["a wrong reply"] with { Iterations = new IterationCounts(100, 70, 30, 0, 0) }, "step-01").LimitedBy,
        Is.EqualTo(CapacityLimit.Backend));

    private static OperationResult Row(OperationKind kind, string name, double milliseconds) =>
        new() { Kind = kind, Name = name, Count = 100, Errors = 0, MeanMs = milliseconds, MaxMs = milliseconds };

    private static ThresholdResult Limit(ThresholdStatus status) =>
        new() { Expression = "Play p99 < 100ms", Subject = "Play", Status = status, Unit = "ms", Limit = 100, Observed = 300, Detail = "" };
}
