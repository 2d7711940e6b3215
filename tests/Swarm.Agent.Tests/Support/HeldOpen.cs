using Microsoft.Extensions.DependencyInjection;

namespace Swarm.Agent.Tests.Support;

/// <summary>A run that lasts as long as the test needs it: the first iterations pass at once, and the sixth when it is released.</summary>
internal sealed class HeldOpen(TaskCompletionSource release) : ScenarioBase
{
    private int _iterations;

    public static Command Start(TaskCompletionSource release, params string[] flags) => new(
        Command.AppOf<HeldOpen>().ConfigureServices(services => services.AddSingleton(release)),
        ["run", nameof(HeldOpen), "-i", "6", "--grace", "2m", .. flags]);

    public override Task Run(ISwarmAgent swarm) => ++_iterations < 6 ? Task.CompletedTask : release.Task;
}
