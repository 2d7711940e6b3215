using Swarm.Agent.Configuration;

namespace Swarm.Agent.Planning;

/// <summary>A feature that users can configure.</summary>
internal interface ISettingsFeature : IFeature
{
    /// <summary>Each becomes a flag of every verb that runs scenarios, a key of <c>swarm.json</c> and a <c>SWARM_</c> variable.</summary>
    IReadOnlyList<Setting> Settings { get; }

    /// <summary>Finds what is wrong between settings, before any load. Each value has been checked alone already.</summary>
    void Check(RunRequest request, Problems problems)
    {
    }
}
