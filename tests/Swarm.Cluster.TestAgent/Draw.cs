namespace Swarm.Cluster.TestAgent;

/// <summary>Tells of each row that it draws from a feed which it keeps in no field or property.</summary>
public sealed class Draw : WitnessedScenario
{
    [ScenarioOption("A file with the column Level.")]
    public string LevelsFile { get; set; } = "";

    public override async Task Run(ISwarmAgent swarm)
    {
        var row = await swarm.Blackboard.NextRow(new Feed<Row>(LevelsFile, FeedMode.Unique));
        await Tell(swarm.Iteration, row.Level);
    }

    private sealed record Row(int Level);
}
