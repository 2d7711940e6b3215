namespace Swarm.Cluster.TestAgent;

/// <summary>One wave of 20 starts in a second.</summary>
internal sealed class Swell : ILoadShape
{
    public LoadUnit Unit => LoadUnit.StartsPerSecond;

    public TimeSpan? Length => TimeSpan.FromSeconds(1);

    public double LevelAt(TimeSpan time) => 20 * (1 - Math.Cos(Math.Tau * time.TotalSeconds));
}
