using Swarm.Agent.Running;
using Swarm.Results;

namespace Swarm.Agent.Reports;

/// <summary>Keeps a run's figures on disk while it goes on, so that <c>report</c> has them even if the process is killed.</summary>
internal sealed class CheckpointFeature : IOutputFeature
{
    public RunOutput? CreateOutput(ActiveRun run) => run.Folder is { } folder ? new Checkpoint(folder, TimeProvider.System) : null;
}
