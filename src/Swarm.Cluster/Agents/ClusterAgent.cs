using Swarm.Cluster.Connection;
using Swarm.Cluster.Protocol;

namespace Swarm.Cluster.Agents;

/// <summary>Waits in the lobby, and serves run after run.</summary>
internal static class ClusterAgent
{
    /// <summary>Blocks until the agent is told to leave.</summary>
    public static void Serve(AgentSetup setup, string name, CodeStamp code)
    {
        using var leaving = CancellationTokenSource.CreateLinkedTokenSource(setup.Leaving, setup.Orphaned);
        var card = new AgentCard(Guid.NewGuid().ToString("N"), name, code);
        var lobby = setup.Cluster.Grains.GetGrain<ILobbyGrain>(0);
        string? lastRun = null;
        for (var isCutOff = false; !leaving.IsCancellationRequested;)
        {
            Assignment? assignment = null;
            try
            {
                assignment = GrainRetry.Call(() => lobby.AwaitRun(card, lastRun), leaving.Token);
                if (isCutOff)
                {
                    isCutOff = false;
                    setup.Say($"Agent {name} has joined again.");
                }
            }
            catch (RunAbandonedException) when (!isCutOff)
            {
                isCutOff = true;
                setup.Terminal.Warn($"Agent {name} cannot reach the silo, and keeps trying.");
            }
            catch (Exception error) when (error is RunAbandonedException or OperationCanceledException)
            {
                continue;
            }

            if (assignment is not null)
            {
                lastRun = assignment.RunId;
                using var run = new AssignedRun(setup, assignment);
                run.Serve();
            }
        }
    }
}
