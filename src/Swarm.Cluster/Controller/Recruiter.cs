using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Cluster.Connection;
using Swarm.Cluster.Protocol;

namespace Swarm.Cluster.Controller;

/// <summary>Waits until a run has its agents.</summary>
internal static class Recruiter
{
    private static readonly TimeSpan AskAgain = TimeSpan.FromMilliseconds(100);

    /// <summary>Gives the agents' names. <paramref name="deadline"/> fires when the wait is over, also for Ctrl-C.</summary>
    /// <exception cref="UsageException">Too few came.</exception>
    public static IReadOnlyList<string> Recruit(IGrainFactory grains, Recruitment wanted, Terminal terminal, CancellationToken deadline)
    {
        var lobby = grains.GetGrain<ILobbyGrain>(0);
        var roster = new Roster([], 0, []);
        var refusals = new HashSet<string>();
        do
        {
            try
            {
                roster = GrainRetry.Call(() => lobby.Recruit(wanted), deadline);
            }
            catch (Exception error) when (error is RunAbandonedException or OperationCanceledException)
            {
                // The lobby may be moving away from a silo that died.
            }

            foreach (var refusal in roster.Refusals.Where(refusals.Add))
            {
                terminal.Warn(refusal);
            }
        }
        while (roster.Agents.Count == 0 && !deadline.WaitHandle.WaitOne(AskAgain));

        return roster.Agents.Count > 0 ? roster.Agents : throw new UsageException(
        [
            $"Only {roster.Idle} of {wanted.Agents} agents were ready in time. Start more with \"agent --join\", or raise --join-timeout.",
            .. roster.Refusals,
        ]);
    }
}
