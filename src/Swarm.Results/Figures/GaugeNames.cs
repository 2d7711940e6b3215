namespace Swarm.Results;

/// <summary>The gauges that every run has.</summary>
public static class GaugeNames
{
    /// <summary>How many an agent keeps apart.</summary>
    internal const int MaxNames = 100;

    /// <summary>Instances that are alive.</summary>
    public const string Instances = "instances";

    /// <summary>Bots that are alive.</summary>
    public const string Bots = "bots";

    /// <summary>Bots with at least one open connection.</summary>
    public const string Connected = "connected";

    /// <summary>Iterations under way, supporting scenarios aside.</summary>
    public const string Running = "running";

    /// <summary>Starts that are due and wait for a free instance. Stored results and thresholds know it as <c>backlog</c>.</summary>
    public const string QueuedStarts = "backlog";

    /// <summary>All of these, in the order in which results show them. Any other gauge is a scenario's own.</summary>
    public static readonly IReadOnlyList<string> BuiltIn = [Instances, Bots, Connected, Running, QueuedStarts];
}
