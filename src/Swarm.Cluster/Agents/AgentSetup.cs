using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Planning;
using Swarm.Cluster.Connection;

namespace Swarm.Cluster.Agents;

/// <summary>What an agent is given when it starts.</summary>
/// <param name="App">Has the scenarios.</param>
/// <param name="Cluster">The way to its silos.</param>
/// <param name="Terminal">Takes logs and warnings.</param>
/// <param name="Folder">Where it leaves its part of a run that it is cut off from.</param>
internal sealed record AgentSetup(AppDefinition App, ClusterConnection Cluster, Terminal Terminal, string Folder)
{
    /// <summary>Whether it keeps from saying what it does, as the child of a controller that says it all.</summary>
    public bool IsQuiet { get; init; }

    /// <summary>Settings of this machine's, which beat those of every run.</summary>
    public SettingValues OwnSettings { get; init; } = SettingValues.Empty;

    /// <summary>Ends the present run gracefully, and then the agent.</summary>
    public CancellationToken Leaving { get; init; }

    /// <summary>Fires when the controller is known to be gone, which spares the wait for its silence.</summary>
    public CancellationToken Orphaned { get; init; }

    public void Say(string text)
    {
        if (!IsQuiet)
        {
            Terminal.WriteLine(text);
        }
    }
}
