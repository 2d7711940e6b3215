using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Core.Runs;

namespace Swarm.Agent.Running;

/// <summary>
/// A feature that hosts a run's instances in other processes. A run chooses it by giving one of its settings that is marked
/// <see cref="Setting.LaunchesAgents"/>.
/// </summary>
internal interface IAgentLauncher : ISettingsFeature
{
    /// <summary>Blocks until the agents are ready. A host that is disposable, either way, is disposed after the run.</summary>
    /// <exception cref="UsageException">The agents could not be had.</exception>
    ILoadHost Launch(ActiveRun run);
}
