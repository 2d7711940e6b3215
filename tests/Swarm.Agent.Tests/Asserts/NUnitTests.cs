using NUnit.Framework.Internal;
using Swarm.Agent.Tests.Support;

namespace Swarm.Agent.Tests.Asserts;

internal sealed class NUnitTests : AgentFixture
{
    [Test]
    public Task A_scenario_is_a_test_in_one_line() => new SwarmApp().Test<Ping>("-u", "2", "-i", "10");

    [Test]
    public async Task The_test_fails_with_the_message_file_and_line_of_the_failure()
    {
        var message = await FailureOf(() => new SwarmApp().Test<OddOnesFail>("-i", "2", "--out", Agent.Out));
        Assert.That(message, Does.Contain("iteration 1 is odd").And.Match(@"OddOnesFail\.Run at NUnitTests\.cs:\d+"));
        Assert.That(Agent.Result.Iterations.Failed, Is.EqualTo(1));
    }

    [Test]
    public async Task A_bad_flag_fails_the_test_with_the_cure() =>
        Assert.That(await FailureOf(() => new SwarmApp().Test<Ping>("-d", "30")), Does.Contain("Write 30s"));

    [Test]
    public void Under_load_no_failure_shows_in_another_iteration_or_in_the_surrounding_test()
    {
        Agent.App.UseNUnit().AddScenario<OddOnesFail>();

        Assert.That(Agent.Run("run OddOnesFail -u 20 -i 200"), Is.EqualTo(1));

        var failure = Agent.Result.Failures.Single();
        Assert.That((Agent.Result.Iterations.Passed, failure.Count), Is.EqualTo((100, 100)));
        Assert.That(failure.Message.Split("is odd"), Has.Length.EqualTo(2));
        Assert.That(TestExecutionContext.CurrentContext.CurrentResult.AssertionResults, Is.Empty);
    }

    [TestCase("Pass", "")]
    [TestCase("Expected", "")]
    [TestCase("Caught", "swallowed")]
    [TestCase("CaughtThenPass", "swallowed")]
    [TestCase("Multiple", "second")]
    [TestCase("Ignore", "not today")]
    public void An_assert_decides_its_step_as_it_would_a_test(string kind, string failure)
    {
        Agent.App.UseNUnit().AddScenario<Asserting>();

        Assert.That(Agent.Run($"run Asserting --set Kind={kind}"), Is.EqualTo(failure.Length == 0 ? 0 : 1), () => Agent.Output);

        if (failure.Length > 0)
        {
            Assert.That(Agent.Result.Failures.Single().Message, Does.Contain(failure));
            Assert.That(Agent.Result.Failures.Single().Location, Does.StartWith("NUnitTests.cs:"));
        }
    }

    private static async Task<string> FailureOf(Func<Task> test)
    {
        using var apart = new TestExecutionContext.IsolatedContext();
        var running = test();
        await running.ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        return (running.Exception?.InnerException as AssertionException)?.Message;
    }

    private sealed class OddOnesFail : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            await Task.Yield();
            Assert.That(swarm.Iteration % 2, Is.Zero, $"iteration {swarm.Iteration} is odd");
        }
    }

    private sealed class Asserting : ScenarioBase
    {
        [ScenarioOption("")]
        public string Kind { get; set; }

        public override async Task Run(ISwarmAgent swarm)
        {
            await Task.Yield();
            try
            {
                Assert.That(Kind, Does.Not.StartWith("Caught"), "swallowed");
            }
            catch (AssertionException)
            {
                swarm.Metrics.Count("caught");
            }

            Assert.Throws<AssertionException>(() => Assert.Fail("expected"));
            using (Assert.EnterMultipleScope())
            {
                Assert.That(Kind, Is.Not.EqualTo("Multiple"), "first");
                Assert.That(Kind, Is.Not.EqualTo("Multiple"), "second");
            }

            if (Kind == "Ignore")
            {
                Assert.Ignore("not today");
            }

            if (Kind.EndsWith("Pass", StringComparison.Ordinal))
            {
                Assert.Pass();
            }
        }
    }
}
