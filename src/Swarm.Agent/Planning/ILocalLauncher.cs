namespace Swarm.Agent.Planning;

/// <summary>A launcher that may start a run's agents on this machine, whose limits can then be checked before it does.</summary>
internal interface ILocalLauncher : IFeature
{
    const int MaxProcesses = 64;

    /// <summary>Null if the agents are elsewhere.</summary>
    int? ProcessesHere(RunRequest request);
}
