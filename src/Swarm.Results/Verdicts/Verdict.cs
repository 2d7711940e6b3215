namespace Swarm.Results;

/// <summary>How a run ended. The value is the process's exit code, and a higher one beats a lower.</summary>
public enum Verdict
{
    Passed = 0,
    Failed = 1,
    Invalid = 3,
    Interrupted = 130,
}
