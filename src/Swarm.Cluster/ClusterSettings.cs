using Swarm.Agent.Configuration;
using Swarm.Cluster.Connection;
using Swarm.Cluster.Security;

namespace Swarm.Cluster;

/// <summary>The settings that agents and controllers share.</summary>
internal static class ClusterSettings
{
    public static readonly Setting<IReadOnlyList<HostAddress>> Join = new(
        "join", "ADDRESS", "The cluster's silo as HOST[:PORT], or several with commas. The default port is 30000.", HostAddress.ParseList)
    {
        IsTransient = true,
        LaunchesAgents = true,
    };

    public static readonly Setting<string> Key =
        Setting.Path("key", "DIR", "The folder that cluster-key made. A cluster beyond loopback needs it.") with { IsTransient = true };

    /// <summary>The key with which to reach the silos of <see cref="Join"/>.</summary>
    public static ClusterKey? KeyToJoin(SettingValues settings, Problems problems) => ClusterKey.For(
        settings, settings.Get(Join)?.FirstOrDefault(silo => !silo.IsLoopback) is { } remote ? $"--join \"{remote}\"" : null, problems);
}
