using NUnit.Framework.Internal;

namespace Swarm.Agent.Tests.Verbs.Repro;

public sealed class NUnitMessageTests
{
    internal interface IStrayModule : IBotModule
    {
        Task Leave(Task signal);
    }

    [Test]
    public async Task A_test_is_strict_and_its_failure_has_the_story_and_the_repro_command()
    {
        var folder = Directory.CreateTempSubdirectory("swarm");
        var failure = await Assert.ThrowsAsync<AssertionException>(async () =>
        {
            using var isolated = new TestExecutionContext.IsolatedContext();
            await new SwarmApp().AddScenario<Straying>().UseNUnit().Test<Straying>("--out", folder.FullName);
        });
        folder.Delete(recursive: true);

        Assert.That(failure.Message, Does.Contain("stray's Stray.Leave resumed off its scheduler"));
        Assert.That(failure.Message, Does.Match(@"Story of iteration 0 on Straying#0.*\s+[\d.]+ ms +board +role wanderer"));
        Assert.That(failure.Message, Does.Contain("Repro: "));
    }

    internal sealed class Straying : ScenarioBase
    {
        public override async Task Run(ISwarmAgent swarm)
        {
            await swarm.Blackboard.RoundRobinRole(["wanderer"]);
            var signal = new TaskCompletionSource(TaskCreationOptions.RunContinuationsAsynchronously);
            var leaving = Spawn<StrayBot>("stray").Stray.Leave(signal.Task);
            signal.SetResult();
            await leaving;
        }
    }

    private sealed class StrayBot(BotRuntime runtime) : BotClientBase(runtime)
    {
        public IStrayModule Stray { get; } = runtime.AddModule<IStrayModule, StrayModule>();
    }

    private sealed class StrayModule : IStrayModule
    {
        public async Task Leave(Task signal) => await signal.ConfigureAwait(false);
    }
}
