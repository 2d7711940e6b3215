namespace Swarm.Results;

/// <summary>
/// Follows one run, in the process that controls it, and so sees a whole cluster. Each output has a thread of its own, on which its
/// methods are called one at a time and may block. One that is slow, blocks or throws costs a warning, and neither stalls the run nor
/// changes its figures. An output that is <see cref="IDisposable"/> is disposed on that thread when the run is over.
/// </summary>
public abstract class RunOutput
{
    /// <summary>Called first, as the run begins.</summary>
    public virtual void OnStart(RunStart run)
    {
    }

    /// <summary>Each second, in order, once every agent has reported it. An output that is 300 behind misses some.</summary>
    public virtual void OnSecond(RunSecond second)
    {
    }

    /// <summary>The figures so far, about once a second. An output that is behind gets only the latest.</summary>
    public virtual void OnProgress(RunResult soFar)
    {
    }

    /// <summary>Called last, with what <c>result.json</c> holds. The run waits up to 30 seconds for its outputs to finish.</summary>
    public virtual void OnEnd(RunResult result)
    {
    }
}

/// <summary>A run that is about to make load.</summary>
/// <param name="Plan">With secret options hidden.</param>
/// <param name="Folder">The full path of the result folder, which exists; null for a run that keeps no files.</param>
public sealed record RunStart(RunPlan Plan, string? Folder);
