using Swarm.Results;

namespace Swarm.Agent.Running;

/// <summary>
/// Follows one run in the controlling process. Calls never overlap, and none needs the thread pool. One that throws costs a warning and
/// never the verdict. A listener that is <see cref="IDisposable"/> is disposed when the run is over.
/// </summary>
internal abstract class RunListener
{
    /// <summary>Each agent's snapshot, as it arrives.</summary>
    public virtual void OnSnapshot(IntervalSnapshot snapshot)
    {
    }

    /// <summary>A notice that is in no snapshot, such as a signal's, and so is needed beside them to rebuild the result.</summary>
    public virtual void OnNotice(Notice notice)
    {
    }

    /// <summary>The figures so far, about once a second.</summary>
    public virtual void OnProgress(RunResult current)
    {
    }

    /// <summary>Adds to the final result what only the agent knows, just before it is written.</summary>
    public virtual RunResult Amend(RunResult result) => result;

    /// <summary>
    /// After <c>result.json</c> is written and before the closing table: the place to write files. Services are still alive.
    /// </summary>
    public virtual void OnFinished(RunResult result)
    {
    }

    /// <summary>Lines to show under a failure, on the console and in a test's message. Called after <see cref="OnFinished"/>.</summary>
    public virtual IEnumerable<string> Explain(FailureGroup failure) => [];

    /// <summary>Lines to show just before the verdict, such as where a report is. Called after <see cref="OnFinished"/>.</summary>
    public virtual IEnumerable<string> Footnotes() => [];
}
