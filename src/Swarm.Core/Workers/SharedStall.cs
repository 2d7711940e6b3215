using Swarm.Core.Blackboard;
using Swarm.Core.Instances;
using Swarm.Results;

namespace Swarm.Core.Workers;

/// <summary>
/// Counts a cluster's workers that will start no more iterations. While any other is left, it can take the iterations that remain.
/// </summary>
internal sealed class SharedStall(ScenarioRun scenario)
{
    private int _counted;

    /// <param name="stalled">How many this agent has now.</param>
    /// <param name="all">How many workers the cluster has.</param>
    /// <param name="stall">What to report if all of them have stalled; null if this agent's have not.</param>
    public async Task Note(int stalled, long all, Notice? stall)
    {
        (var change, _counted) = (stalled - _counted, stalled);
        if (change == 0 && stall is null)
        {
            return;
        }

        try
        {
            var reply = await scenario.Agent.Blackboard.Store.Send(new AddToCounter($"stalled instances of {scenario.Name}", change));
            if (stall is not null && (reply.Number >= all || reply.Status == StoreStatus.Refused))
            {
                scenario.Agent.Notify(stall);
            }
        }
        catch (RunEndingException)
        {
            // The silo is lost, which ends the run by itself.
        }
    }
}
