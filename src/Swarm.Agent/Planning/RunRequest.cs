using Swarm.Agent.Configuration;
using Swarm.Results;

namespace Swarm.Agent.Planning;

/// <summary>
/// A run, resolved from flags, variables, the file and the scenarios' defaults. It survives a round trip through
/// <see cref="Results.ResultJson"/>, and is all that another agent needs to build the same services. It holds secrets.
/// </summary>
/// <param name="Plan">The load, thresholds and scenario options.</param>
/// <param name="Settings">Everything else: targets, timeouts and the features' settings.</param>
internal sealed record RunRequest(RunPlan Plan, SettingValues Settings);
