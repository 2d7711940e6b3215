using Swarm.Agent.Planning;
using Swarm.Results;

namespace Swarm.Agent.Running;

/// <summary>A feature that adds lines to what is printed when a run has ended. It is asked once the outputs have finished.</summary>
internal interface ISummaryFeature : IFeature
{
    /// <summary>Lines to show under a failure, on the console and in a test's message.</summary>
    IEnumerable<string> Explain(ActiveRun run, FailureGroup failure) => [];

    /// <summary>Lines to show just before the verdict, such as where a report is.</summary>
    IEnumerable<string> Footnotes(ActiveRun run) => [];
}
