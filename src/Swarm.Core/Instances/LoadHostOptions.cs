using Swarm.Core.Health;
using Swarm.Results;

namespace Swarm.Core.Instances;

/// <summary>What sets one agent apart from the others of its run.</summary>
internal sealed record LoadHostOptions
{
    public string AgentName { get; init; } = "local";

    public Shard Shard { get; init; } = Shard.Whole;

    /// <summary>How many instances it has room for, which bounds a rate that was given no cap.</summary>
    public InstanceLimit InstanceLimit { get; init; } = ProcessRoom.Measure();

    /// <summary>What to add to this machine's wall clock to get the controller's.</summary>
    public TimeSpan ClockOffset { get; init; }

    /// <summary>False for a run that must make no spans, whoever listens in this process.</summary>
    public bool IsTraced { get; init; } = true;

    /// <summary>Takes secrets out of every name and message before it leaves the engine.</summary>
    public Func<string, string> Redact { get; init; } = static text => text;
}
