namespace Swarm.Bots.Instrumentation;

/// <summary>What a bot outside a run is given, so that the same modules serve scenarios, scripts and lone bots.</summary>
internal sealed class NoMetrics(TimeProvider time) : IMetrics
{
    public DateTimeOffset Now => time.GetUtcNow();

    public void Record(string name, TimeSpan elapsed)
    {
    }

    public void RecordSince(string name, DateTimeOffset start)
    {
    }

    public void Count(string name, long amount = 1)
    {
    }

    public void AddToGauge(string name, long amount)
    {
    }

    public void SetGauge(string name, double level)
    {
    }
}
