namespace Swarm.Agent.Warming;

/// <summary>The scenario of a rehearsal. It takes the paths that a user's would.</summary>
/// <param name="path">Null for the engine alone.</param>
internal sealed class StandIn(WirePath? path) : ScenarioBase
{
    private StandInBot _bot = null!;

    public override Task SetUp(ISwarmAgent swarm)
    {
        _bot = Spawn<StandInBot>();
        return Task.CompletedTask;
    }

    public override Task Run(ISwarmAgent swarm) => path is null ? PassTime(swarm) : _bot.Player.Play(path);

    private async Task PassTime(ISwarmAgent swarm)
    {
        var (bot, hasTicked) = (Spawn<StandInBot>(), new TaskCompletionSource());
        using var ticks = bot.Runtime.Tick(perSecond: 1000, _ => { hasTicked.TrySetResult(); });
        await hasTicked.Task;
        await swarm.Think(TimeSpan.FromMilliseconds(1));
        await bot.WaitUntil(() => true);
    }
}
