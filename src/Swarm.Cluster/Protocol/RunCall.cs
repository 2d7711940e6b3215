using System.Text.Json.Serialization;

namespace Swarm.Cluster.Protocol;

/// <summary>One of an agent's calls of <see cref="IRunGrain"/>, as it travels on a line.</summary>
[JsonDerivedType(typeof(ClockCall), "clock")]
[JsonDerivedType(typeof(OrdersCall), "orders")]
[JsonDerivedType(typeof(ReportCall), "report")]
internal abstract record RunCall(string RunId)
{
    public abstract Task<object?> MakeOn(IRunGrain run);
}

internal sealed record ClockCall(string RunId) : RunCall(RunId)
{
    public override async Task<object?> MakeOn(IRunGrain run) => await run.ReadClock();
}

internal sealed record OrdersCall(string RunId, string Agent, int Version) : RunCall(RunId)
{
    public override async Task<object?> MakeOn(IRunGrain run) => await run.AwaitOrders(Agent, Version);
}

internal sealed record ReportCall(string RunId, AgentReport Report) : RunCall(RunId)
{
    public override async Task<object?> MakeOn(IRunGrain run) => await run.Report(Report);
}
