namespace Swarm.Results;

/// <summary>How a run ended. The value is the process's exit code, and a higher one beats a lower.</summary>
public enum Verdict
{
    /// <summary>The load that was asked for was made, and the backend served it.</summary>
    Passed = 0,

    /// <summary>The backend or the scenario did not do what was asked.</summary>
    Failed = 1,

    /// <summary>Swarm cannot vouch for the figures.</summary>
    Invalid = 3,

    /// <summary>The run was stopped from outside, or cut short.</summary>
    Interrupted = 130,
}
