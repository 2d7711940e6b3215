using System.Text.Json;

namespace Swarm.Results.Tests.Failures;

internal sealed class FailureGroupsTests
{
    [Test]
    public void Causes_past_the_bound_are_counted_together_and_none_stands_for_the_others()
    {
        var result = new SyntheticRun { Seconds = 1, Failures = [.. Enumerable.Range(0, 150).Select(Failure)] }.Result();

        Assert.That((result.Failures.Count, result.Failures[0].Count), Is.EqualTo((101, 50L)));
        Assert.That(JsonSerializer.Serialize(result.Failures[0], ResultJson.Compact), Does.Not.Contain("named"));
        Assert.That(result.Reasons, Has.One.StartsWith("50 iterations of Play failed: Other causes"));
        Assert.That(result.Failures[1].Location, Does.StartWith("named"));
    }

    private static FailureGroup Failure(int number) => new()
    {
        Id = $"{number:x8}",
        Scenario = "Play",
        Step = FailureStep.Run,
        Cause = $"named {number}",
        Message = $"named {number}",
        Location = $"named.cs:{number}",
        StackTrace = "at named",
        Bot = "named",
        TraceId = "named",
    };
}
