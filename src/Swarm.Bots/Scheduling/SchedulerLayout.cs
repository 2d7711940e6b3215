namespace Swarm;

/// <summary>Which half of an instance's scheduler pair runs scenario code. Bots always run on the exclusive half.</summary>
public enum SchedulerLayout
{
    /// <summary>Scenario code, modules and push handlers run one at a time, so none of them needs a lock. The default.</summary>
    Exclusive,

    /// <summary>
    /// Branches of a scenario may run in parallel with each other, though never with a bot. For branches that burn CPU and share
    /// nothing: every module call costs two thread hops.
    /// </summary>
    ReadWrite,
}
