using Swarm.Abstractions;
using Swarm.Core.Statistics;
using Swarm.Results;

namespace Swarm.Core.Instances;

/// <summary>Records a scenario's own figures as custom operations and gauges.</summary>
internal sealed class ScenarioMetrics(AgentRun agent, int scenario) : IMetrics
{
    private const double LargestLevel = 1e100;

    public DateTimeOffset Now => agent.Clock.SharedNow;

    public void Record(string name, TimeSpan elapsed)
    {
        ArgumentOutOfRangeException.ThrowIfLessThan(elapsed, TimeSpan.Zero);
        agent.Statistics.RecordTiming(scenario, Named(name), elapsed);
    }

    // Agents' clocks agree only to within a round trip, so a very short span across two can come out below zero.
    public void RecordSince(string name, DateTimeOffset start) => Record(name, TimeSpan.FromTicks(Math.Max(0, (Now - start).Ticks)));

    public void Count(string name, long amount = 1)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(amount);
        if (amount == 0)
        {
            agent.Statistics.Declare(scenario, Named(name));
            return;
        }

        agent.Statistics.Update(scenario, Named(name), agent.Clock.Now, amount, static (totals, added) => totals.Count += added);
    }

    public void AddToGauge(string name, long amount) => GaugeNamed(name).Add(amount);

    public void SetGauge(string name, double level)
    {
        // A run's mean is a sum of levels, which must stay finite too.
        if (!(Math.Abs(level) <= LargestLevel))
        {
            throw new ArgumentOutOfRangeException(nameof(level), level, $"The gauge \"{name}\" takes a number from -1e100 to 1e100.");
        }

        GaugeNamed(name).Set(level, Now);
    }

    private Gauge GaugeNamed(string name)
    {
        ArgumentException.ThrowIfNullOrWhiteSpace(name);
        if (GaugeNames.BuiltIn.Contains(name))
        {
            throw new ArgumentException($"\"{name}\" is one of Swarm's own gauges. Choose another name.", nameof(name));
        }

        return agent.Gauges[name];
    }

    private static Operation Named(string name)
    {
        ArgumentException.ThrowIfNullOrWhiteSpace(name);
        return new Operation(OperationKind.Custom, name);
    }
}
