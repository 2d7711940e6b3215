using Swarm.Agent.Configuration;
using Swarm.Cluster.Security;

namespace Swarm.Cluster.Connection;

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
    public static ClusterKey? KeyToJoin(SettingValues settings, Problems problems) => KeyFor(
        settings, settings.Get(Join)?.FirstOrDefault(silo => !silo.IsLoopback) is { } remote ? $"--join \"{remote}\"" : null, problems);

    /// <summary>The key of <c>--key</c>, or else the user's own. Null if there is a problem.</summary>
    /// <param name="settings">May hold <c>--key</c>.</param>
    /// <param name="beyondLoopback">Quotes an address for which the user's own key will not do, if there is one.</param>
    /// <param name="problems">Is told why there is no key.</param>
    public static ClusterKey? KeyFor(SettingValues settings, string? beyondLoopback, Problems problems)
    {
        ClusterKey? key = null;
        if (settings.Get(Key) is { } folder)
        {
            problems.Try(Key.Flag, () => key = KeyFolder.Read(folder));
        }
        else if (beyondLoopback is not null)
        {
            problems.Add(
                $"{beyondLoopback} is not loopback, so it needs mutual TLS. Run \"cluster-key DIR\" once, and pass --key DIR everywhere.");
        }
        else
        {
            try
            {
                key = KeyFolder.ReadOrCreate(KeyFolder.Personal ?? throw new FormatException("you have no home folder for it."));
            }
            catch (FormatException error)
            {
                problems.Add(
                    $"With no --key your own key is used, but {error.Message} Delete a key that is there, and a new one is made. "
                    + "Or run \"cluster-key DIR\" once, and pass --key DIR everywhere.");
            }
        }

        return key;
    }
}
