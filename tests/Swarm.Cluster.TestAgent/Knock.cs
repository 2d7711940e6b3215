namespace Swarm.Cluster.TestAgent;

/// <summary>One request an iteration, which carries the time that the iteration recorded as <c>work</c>.</summary>
public sealed class Knock : WitnessedScenario
{
    [ScenarioOption("Every so many iterations are slow. With as many agents, that is one agent's share.")]
    public int SlowEvery { get; set; } = int.MaxValue;

    [ScenarioOption("How many processes must reach SetUp before the witness lets any go on. A busy machine starts them seconds apart.")]
    public int Together { get; set; }

    public override Task SetUp(ISwarmAgent swarm) => Together > 0 ? Tell(-1, Together) : Task.CompletedTask;

    public override async Task Run(ISwarmAgent swarm)
    {
        var start = swarm.Time.GetTimestamp();
        await swarm.Think(TimeSpan.FromMilliseconds(swarm.Random.Next(1, 20) * (swarm.Iteration % SlowEvery == 1 ? 20 : 1)));
        var work = swarm.Time.GetElapsedTime(start);
        swarm.Metrics.Record("work", work);
        await Tell(swarm.Iteration, work.Ticks);
    }
}
