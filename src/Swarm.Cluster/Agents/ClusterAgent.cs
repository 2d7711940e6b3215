using Swarm.Cluster.Connection;
using Swarm.Cluster.Protocol;

namespace Swarm.Cluster.Agents;

/// <summary>Waits in the lobby, and serves run after run.</summary>
internal static class ClusterAgent
{
    /// <summary>Blocks until the agent is told to leave, or a child has served its run.</summary>
    public static void Serve(AgentSetup setup, string name, CodeStamp code)
    {
        using var leaving = CancellationTokenSource.CreateLinkedTokenSource(setup.Leaving, setup.Orphaned);
        var card = new AgentCard(Guid.NewGuid().ToString("N"), name, code);
        var lobby = setup.Cluster.Grains.GetGrain<ILobbyGrain>(0);
        TryLine(setup, leaving.Token);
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
                if (setup.IsChild)
                {
                    return;
                }
            }
        }
    }

    // Both ends compile much code for their first line. In a run, on a crowded machine, that would use up the time for a first report.
    private static void TryLine(AgentSetup setup, CancellationToken leaving)
    {
        using var line = new RunLine(setup.Cluster, runId: "none", leaving);
        try
        {
            line.Report(new AgentReport(Agent: "", First: 0, []));
        }
        catch (Exception error) when (error is RunAbandonedException or OperationCanceledException)
        {
            // The wait in the lobby finds out the same, and says so.
        }
    }
}
