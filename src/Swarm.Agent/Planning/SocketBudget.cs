using System.Globalization;
using Swarm.Agent.Configuration;
using Swarm.Core.Health;
using Swarm.Results;

namespace Swarm.Agent.Planning;

/// <summary>
/// Refuses a plan that cannot fit a machine's descriptors or ports even at one socket an instance, and says what it would take.
/// </summary>
/// <param name="Descriptors">How many each process may open; null where the system does not tell.</param>
/// <param name="Ports">How many one source address has for connections to one address; null likewise.</param>
internal sealed record SocketBudget(long? Descriptors, int? Ports)
{
    private const int Reserved = ProcessRoom.ReservedDescriptors;

    // An agent of a cluster has loaded Orleans too.
    private const int ReservedInCluster = 500;

    public static SocketBudget OfThisMachine => new(DescriptorLimit.Read(), ProcFile.Read(ReadPorts));

    /// <summary>Checks a request, unless it is for agents on other machines.</summary>
    public static string? ProblemHere(RunRequest request, AppDefinition app, TransportOptions transport) =>
        app.ProcessesHere(request) is { } processes ? OfThisMachine.ProblemWith(request, transport, processes) : null;

    /// <summary>The fewest sockets that the whole plan keeps open.</summary>
    public static long SocketsOf(RunRequest request, TransportOptions transport) => SocketTargets(transport).Count == 0
        ? 0
        : request.Plan.Scenarios.Sum(plan => (long)Supporters.ShareOf(plan.Load, plan.Load.StandingInstances));

    /// <summary>How many agents of a cluster it takes to hold that many sockets.</summary>
    public static long ProcessesFor(long sockets, long descriptorLimit) =>
        DivideUp(sockets, Math.Max(1, descriptorLimit - ReservedInCluster));

    /// <summary>The fewest source addresses from which that many sockets can connect to one address.</summary>
    public static long SourceAddressesFor(long sockets, int ports) => DivideUp(sockets, ports);

    /// <param name="request">With a shard, if this machine is to host only that.</param>
    /// <param name="transport">Says where the sockets go.</param>
    /// <param name="processes">Over how many this machine splits it.</param>
    public string? ProblemWith(RunRequest request, TransportOptions transport, int processes = 1)
    {
        var (all, shards) = (SocketsOf(request, transport), request.Settings.Get(GeneralSettings.Shard)?.Count);
        var sockets = all / (shards ?? 1);
        var reserved = processes > 1 ? ReservedInCluster : Reserved;
        var need = Need(sockets);
        if (sockets > 0 && DivideUp(sockets, processes) + reserved > Descriptors)
        {
            var agents = ProcessesFor(all, Descriptors.Value);
            return $"{need}, and {(processes > 1 ? $"each of the {Figures.Count(processes, "agent")}" : "this process")} may open only "
                + $"{Figures.Count(Descriptors.Value)} files and sockets, of which Swarm needs about {Figures.Count(reserved)}. "
                + "Raise the limit (ulimit -n), or "
                + (shards is null && agents <= ILocalLauncher.MaxProcesses
                    ? $"use --local-agents {Figures.Count(agents)}."
                    : $"split the run over {Figures.Count(agents, "agent")}.")
                + (PortShortage(sockets, transport, transport.SourceAddresses.Count) is { } shortage ? $" {shortage}" : "");
        }

        return PortProblemWith(sockets, transport, transport.SourceAddresses.Count);
    }

    /// <summary>Checks that many sockets against the ports of that many source addresses.</summary>
    public string? PortProblemWith(long sockets, TransportOptions transport, int sources)
    {
        // A name may stand for many addresses, each of which can be reached from every port.
        var isPlain = transport.Resolve.Count == 0 && transport.Proxy is null
            && SocketTargets(transport).TrueForAll(target => target.HostNameType != UriHostNameType.Dns);
        return isPlain && PortShortage(sockets, transport, sources) is { } tooFew ? $"{Need(sockets)}. {tooFew}" : null;
    }

    private static string Need(long sockets) => $"{Figures.Count(sockets)} instances need a socket each";

    private static long DivideUp(long count, long each) => (count + each - 1) / each;

    private static List<Uri> SocketTargets(TransportOptions transport) =>
    [
        .. TransportSettings.TargetsOf(transport).Select(target => target.Url)
            .Where(url => url.Scheme != "memory" && !(transport.ShareGrpcConnections && url.Scheme is "grpc" or "grpcs")),
    ];

    private static int? ReadPorts() => File.ReadAllText("/proc/sys/net/ipv4/ip_local_port_range").Split('\t') is [var low, var high]
        ? int.Parse(high, CultureInfo.InvariantCulture) - int.Parse(low, CultureInfo.InvariantCulture) + 1
        : null;

    // Linux gives connects the even ports first, and searches long for one once that half is full.
    private string? PortShortage(long sockets, TransportOptions transport, int sources) => Ports is { } ports
        && DivideUp(sockets, Math.Max(1, SocketTargets(transport).Count)) is var each
        && SourceAddressesFor(each, ports) is var fewest && fewest > Math.Max(1, sources)
            ? $"A source address has {Figures.Count(ports)} ports for each address of the backend, so they need at least "
                + $"{Figures.Count(fewest)} source addresses, and connect faster from "
                + $"{Figures.Count(SourceAddressesFor(2 * each, ports))}. Repeat --source-address for each."
            : null;
}
