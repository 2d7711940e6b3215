using System.Runtime.CompilerServices;
using Swarm.Agent.Tests.Support;

namespace Swarm.Agent.Tests.Asserts;

internal sealed class AssertLineTests : AgentFixture
{
    [Test]
    public void A_failed_assert_has_its_own_line_in_optimized_code([Range(0, 6)] int failing) => NamesItsLine<Optimized>(failing);

    [Test]
    public void Two_asserts_that_read_alike_keep_the_lines_of_their_stack_traces([Values(0, 1)] int failing) =>
        NamesItsLine<Twins>(failing);

    private static string Here(int linesBelow = 0, [CallerLineNumber] int line = 0) => $"{line + linesBelow}";

    private void NamesItsLine<TScenario>(int failing)
        where TScenario : ScenarioBase
    {
        Agent.App.UseNUnit().AddScenario<TScenario>();

        Assert.That(Agent.Run($"run {typeof(TScenario).Name} --set Failing={failing}"), Is.EqualTo(1), () => Agent.Output);

        var failure = Agent.Result.Failures.Single();
        Assert.That(failure.Location, Is.EqualTo($"AssertLineTests.cs:{failure.Cause}"));
    }

    /// <summary>Compiled at once as a load run compiles it after some thousand iterations.</summary>
    private sealed class Optimized : ScenarioBase
    {
        [ScenarioOption("")]
        public int Failing { get; set; }

        [MethodImpl(MethodImplOptions.AggressiveOptimization)]
        public override Task Run(ISwarmAgent swarm)
        {
            Assert.That(Failing, Is.Not.EqualTo(0), Here());
            Assert.That(Failing != 1, Here());
            Assert.That(Failing, Is.Not.EqualTo(2), $"{Here()}");
            Assert.That($"is {Failing}", Does.Not.Contain("is 3").And.Not.EqualTo("\u00e9\"\n"), Here());
            Check(Failing);
            var message = Here(linesBelow: 1);
            Assert.That(
                Failing,
                Is.Not.EqualTo(5)
                    .And.Not.Negative,
                message);
            try
            {
                Assert.That(Failing, Is.Not.EqualTo(6), Here());
            }
            catch (AssertionException)
            {
                swarm.Metrics.Count("caught");
            }

            return Task.CompletedTask;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private static void Check(int failing) => Assert.That(failing, Is.Not.EqualTo(4), Here());
    }

    private sealed class Twins : ScenarioBase
    {
        [ScenarioOption("")]
        public int Failing { get; set; }

        public override async Task Run(ISwarmAgent swarm)
        {
            var left = Failing;
            Assert.That(left, Is.Not.Zero, Here());
            await Task.Yield();
            left--;
            Assert.That(left, Is.Not.Zero, Here());
        }
    }
}
