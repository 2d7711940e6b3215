using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Results;

namespace Swarm.Agent.Running;

/// <summary>A feature that follows runs in the controlling process, wherever their instances live.</summary>
internal interface IOutputFeature : IFeature
{
    /// <summary>Called just before the load. Null if this run needs no such output.</summary>
    /// <exception cref="UsageException">The run is refused.</exception>
    RunOutput? CreateOutput(ActiveRun run);
}
