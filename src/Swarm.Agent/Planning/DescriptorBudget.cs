using Swarm.Agent.Configuration;
using Swarm.Core.Health;
using Swarm.Results;

namespace Swarm.Agent.Planning;

/// <summary>Refuses a plan that cannot fit this process's descriptor limit even at one socket an instance.</summary>
internal static class DescriptorBudget
{
    private const int Reserved = ProcessRoom.ReservedDescriptors;

    /// <summary>Checks a request that this process is to host.</summary>
    public static string? ProblemHere(RunRequest request, AppDefinition app, TransportOptions transport) =>
        app.LauncherOf(request) is not null ? null : ProblemWith(request, transport, DescriptorLimit.Read());

    public static string? ProblemWith(RunRequest request, TransportOptions transport, long? limit)
    {
        var opensSockets = TransportSettings.TargetsOf(transport).Any(target =>
            target.Url.Scheme != "memory" && !(transport.ShareGrpcConnections && target.Url.Scheme is "grpc" or "grpcs"));

        var instances = request.Plan.Scenarios.Sum(plan => (long)Supporters.ShareOf(plan.Load, plan.Load.StandingInstances))
            / (request.Settings.Get(GeneralSettings.Shard)?.Count ?? 1);
        return opensSockets && instances + Reserved > limit
            ? $"{Figures.Count(instances)} instances need a socket each, "
                + $"and this process may open only {Figures.Count(limit.Value)} files and sockets, "
                + $"of which Swarm needs about {Reserved}. Raise the limit (ulimit -n), or use fewer instances or more agents."
            : null;
    }
}
