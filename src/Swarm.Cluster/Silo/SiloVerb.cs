using System.Net;
using System.Net.Sockets;
using StackExchange.Redis;
using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Cluster.Connection;

namespace Swarm.Cluster.Silo;

/// <summary><c>silo</c>: hosts the coordinator and the blackboard until it is stopped.</summary>
internal sealed class SiloVerb : Verb
{
    private static readonly Setting<HostAddress> Listen = new(
        "listen",
        "HOST[:PORT]",
        "Where agents and controllers join. Default: 127.0.0.1:30000. Beyond loopback it needs --key.",
        HostAddress.Parse);

    private static readonly Setting<HostAddress> Advertise = new(
        "advertise", "HOST", "The address that others reach this silo by, if --listen is 0.0.0.0 or behind NAT.", HostAddress.Parse);

    private static readonly Setting<int?> PeerPort =
        Setting.Count("peer-port", "The port for other silos. Default: any free one.", max: IPEndPoint.MaxPort);

    private static readonly Setting<string> Redis = new(
        "redis", "CONNECTION", "The Redis server through which several silos find each other, such as redis:6379,password=...", CheckRedis);

    public override string Name => "silo";

    public override string Description => "Coordinate runs over many agents. It makes no load.";

    public override IReadOnlyList<string> Examples =>
        ["silo", "silo --listen 10.0.0.5 --key keys", "silo --listen 10.0.0.6 --key keys --redis 10.0.0.2"];

    public override IReadOnlyList<Setting> Flags => [Listen, Advertise, PeerPort, Redis, ClusterSettings.Key];

    public override int Run(Invocation invocation)
    {
        var options = Read(invocation.Settings, invocation.Problems);
        using var silo = SiloHost.Start(options, invocation.Interrupted);
        var members = invocation.Settings.Has(ClusterSettings.Key) ? "with mutual TLS" : "for this user alone";
        invocation.Terminal.WriteLine($"Silo listening on {silo.Address}, {members}. Ctrl-C stops it.");
        if (WaitHandle.WaitAny([invocation.Interrupted.WaitHandle, ((IAsyncResult)silo.Failed).AsyncWaitHandle]) == 0)
        {
            return 0;
        }

        invocation.Terminal.Error($"The silo cannot go on, and must be started again: {silo.Failed.Result}");
        return 1;
    }

    private static SiloOptions Read(SettingValues settings, Problems problems)
    {
        var listen = settings.Get(Listen) ?? HostAddress.Parse("127.0.0.1");
        var address = Resolve(Listen, listen, problems);
        var advertised = settings.Get(Advertise) is { } host ? Resolve(Advertise, host, problems) : null;
        if (advertised is null && (address.Equals(IPAddress.Any) || address.Equals(IPAddress.IPv6Any)))
        {
            problems.Add(
                $"--listen \"{listen}\" is no address that others can join. Name this machine's address, or add --advertise HOST.");
        }

        var key = ClusterSettings.KeyFor(settings, IPAddress.IsLoopback(address) ? null : $"--listen \"{listen}\"", problems);
        problems.ThrowIfAny();
        return new SiloOptions(new IPEndPoint(address, listen.Port), key!)
        {
            Advertised = advertised,
            PeerPort = settings.Get(PeerPort) ?? 0,
            Redis = settings.Get(Redis),
        };
    }

    private static IPAddress Resolve(Setting setting, HostAddress host, Problems problems)
    {
        try
        {
            return host.Resolve().GetAwaiter().GetResult().Address;
        }
        catch (SocketException)
        {
            problems.Add($"{setting.Flag} \"{host.Host}\" is not a known host. Write one of this machine's addresses.");
            return IPAddress.Loopback;
        }
    }

    // The text may hold a password, so it is never quoted.
    private static string CheckRedis(string text)
    {
        var problem = new FormatException(
            "is not a Redis connection string. Write it like redis:6379 or redis:6379,password=secret,ssl=true.");
        try
        {
            return !text.Contains("://", StringComparison.Ordinal) && ConfigurationOptions.Parse(text).EndPoints.Count > 0
                ? text
                : throw problem;
        }
        catch (ArgumentException)
        {
            throw problem;
        }
    }
}
