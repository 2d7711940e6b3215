using Swarm.Abstractions;
using Swarm.Core.Runs;
using Swarm.Results;

namespace Swarm.Core.Engine;

/// <summary>Records a scenario's own figures as custom operations and gauges.</summary>
internal sealed class ScenarioMetrics(AgentRun agent, int scenario) : IMetrics
{
    public DateTimeOffset Now => agent.Clock.SharedNow;

    public void Record(string name, TimeSpan elapsed)
    {
        ArgumentOutOfRangeException.ThrowIfLessThan(elapsed, TimeSpan.Zero);
        agent.Statistics.Update(
            scenario, Named(name), agent.Clock.Now, elapsed,
            static (totals, time) => totals.Record(Outcome.Ok, (long)time.TotalNanoseconds));
    }

    // Agents' clocks agree only to within a round trip, so a very short span across two can come out below zero.
    public void RecordSince(string name, DateTimeOffset start) => Record(name, TimeSpan.FromTicks(Math.Max(0, (Now - start).Ticks)));

    public void Count(string name, long amount = 1)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(amount);
        agent.Statistics.Update(scenario, Named(name), agent.Clock.Now, amount, static (totals, added) => totals.Count += added);
    }

    public void AddToGauge(string name, long amount)
    {
        ArgumentException.ThrowIfNullOrWhiteSpace(name);
        if (GaugeNames.BuiltIn.Contains(name))
        {
            throw new ArgumentException($"\"{name}\" is one of Swarm's own gauges. Choose another name.", nameof(name));
        }

        agent.Gauges[name].Add(amount);
    }

    private static Operation Named(string name)
    {
        ArgumentException.ThrowIfNullOrWhiteSpace(name);
        return new Operation(OperationKind.Custom, name);
    }
}
