namespace Swarm.Cluster.TestAgent;

/// <summary>One request an iteration, which carries the time that the iteration recorded as <c>work</c>.</summary>
public sealed class Knock : WitnessedScenario
{
    [ScenarioOption("Every so many iterations are slow. With as many agents, that is one agent's share.")]
    public int SlowEvery { get; set; } = int.MaxValue;

    public override async Task Run(ISwarmAgent swarm)
    {
        var start = swarm.Time.GetTimestamp();
        await swarm.Think(TimeSpan.FromMilliseconds(swarm.Random.Next(1, 20) * (swarm.Iteration % SlowEvery == 1 ? 20 : 1)));
        var work = swarm.Time.GetElapsedTime(start);
        swarm.Metrics.Record("work", work);
        await Tell(swarm.Iteration, work.Ticks);
    }
}
