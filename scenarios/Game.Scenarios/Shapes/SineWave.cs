namespace Game.Scenarios.Shapes;

/// <summary>A rate that swings from its lowest to its highest and back in each period, as a day's players do.</summary>
public sealed class SineWave(double lowest, double highest, TimeSpan period) : ILoadShape
{
    public LoadUnit Unit => LoadUnit.StartsPerSecond;

    public double LevelAt(TimeSpan time) => lowest + ((highest - lowest) * (1 - Math.Cos(Math.Tau * (time / period))) / 2);
}
