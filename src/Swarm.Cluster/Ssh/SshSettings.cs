using System.Reflection;
using Swarm.Agent.Configuration;

namespace Swarm.Cluster.Ssh;

/// <summary>The settings that put a run on machines which are reached by SSH.</summary>
internal static class SshSettings
{
    public const int MaxMachines = 250;

    public static readonly Setting<IReadOnlyList<SshHost>> Hosts = new(
        "ssh", "HOST,HOST", "Copy the build to these machines with ssh, and split the run over them.", SshHost.ParseList)
    {
        Shape = SettingShape.List,
        IsTransient = true,
        LaunchesAgents = true,
    };

    public static readonly Setting<string> Build =
        Setting.Path("ssh-build", "DIR", "With --ssh: a self-contained build to copy, for machines without .NET.") with
        { IsTransient = true };

    public static List<SshHost> HostsOf(SettingValues settings) => [.. settings.List(Hosts).SelectMany(hosts => hosts)];

    public static void Check(SettingValues settings, Problems problems)
    {
        var hosts = HostsOf(settings);
        foreach (var (host, _) in hosts.CountBy(host => host).Where(count => count.Value > 1))
        {
            problems.Add($"--ssh names {host} twice. Name it once: it gets as many agents as its cores call for.");
        }

        if (hosts.Count > MaxMachines)
        {
            problems.Add($"--ssh names {hosts.Count} machines, and the most is {MaxMachines}. For more, start agents that --join a silo.");
        }

        var sign = $"{Assembly.GetEntryAssembly()?.GetName().Name}.runtimeconfig.json";
        if (hosts.Count > 0 && settings.Get(Build) is { } build && !File.Exists(Path.Combine(build, sign)))
        {
            problems.Add(
                $"--ssh-build \"{build}\" has no {sign}. Name the folder that \"dotnet publish\" wrote for this program, "
                + "and not as a single file.");
        }
    }
}
