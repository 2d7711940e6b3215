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
    /// <summary>
    /// Whether it was started for one run, by a controller that says all there is to say. It ends with its part in that run, since its
    /// parent vouches for it for as long as it uses CPU.
    /// </summary>
    public bool IsChild { get; init; }

    /// <summary>Settings of this machine's, which beat those of every run.</summary>
    public SettingValues OwnSettings { get; init; } = SettingValues.Empty;

    /// <summary>Ends the present run gracefully, and then the agent.</summary>
    public CancellationToken Leaving { get; init; }

    /// <summary>Fires when the controller is known to be gone, which spares the wait for its silence.</summary>
    public CancellationToken Orphaned { get; init; }

    public void Say(string text)
    {
        if (!IsChild)
        {
            Terminal.WriteLine(text);
        }
    }
}
