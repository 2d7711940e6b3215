using System.Net;
using System.Net.Sockets;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Hosting;
using Orleans.Configuration;
using StackExchange.Redis;
using Swarm.Agent.Configuration;
using Swarm.Agent.Reports;
using Swarm.Cluster.Connection;

namespace Swarm.Cluster.Silo;

/// <summary>A running Orleans silo with Swarm's grains.</summary>
internal sealed class SiloHost : IDisposable
{
    private static readonly TimeSpan LongestStart = TimeSpan.FromMinutes(2);

    private readonly TaskCompletionSource<string> _failed = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly IHost _host;

    private SiloHost(SiloOptions options)
    {
        var (gateway, peers) = Reserve(options);
        Address = new IPEndPoint(options.Advertised ?? gateway.Address, gateway.Port);
        _host = OrleansHost.Create().UseOrleans(silo =>
        {
            if (options.Redis is null)
            {
                silo.UseDevelopmentClustering(new IPEndPoint(Address.Address, peers.Port));
            }
            else
            {
                silo.UseRedisClustering(redis => redis.ConfigurationOptions = ConfigurationOptions.Parse(options.Redis));
            }

            silo.Configure<EndpointOptions>(endpoints =>
            {
                (endpoints.AdvertisedIPAddress, endpoints.GatewayPort, endpoints.SiloPort) = (Address.Address, gateway.Port, peers.Port);
                (endpoints.GatewayListeningEndpoint, endpoints.SiloListeningEndpoint) = (gateway, peers);
            });

            // A silo that starts waits for those in the table that seem alive, so a killed one must go stale soon.
            silo.Configure<ClusterMembershipOptions>(membership => membership.IAmAliveTablePublishTimeout = TimeSpan.FromSeconds(5));
            silo.Services.PostConfigure<GrainTypeOptions>(grains => grains.Classes.RemoveWhere(IsForeign));
            silo.Services.AddSingleton<IFatalErrorHandler>(new Handler(this));
            silo.UseTls(options.Key.Configure);
            silo.Configure<SiloConnectionOptions>(connections => connections.ConfigureGatewayInboundConnection(LineSwitch.AddTo));
        }).Build();
    }

    /// <summary>What to give to <c>--join</c>.</summary>
    public IPEndPoint Address { get; }

    /// <summary>For a controller in the silo's own process.</summary>
    public IGrainFactory Grains => _host.Services.GetRequiredService<IGrainFactory>();

    /// <summary>Completes, with the cause, if the silo cannot go on, as when the others have declared it dead.</summary>
    public Task<string> Failed => _failed.Task;

    /// <exception cref="UsageException">It cannot listen, or cannot reach Redis.</exception>
    public static SiloHost Start(SiloOptions options, CancellationToken cancellation)
    {
        try
        {
            return FreePort.Retry(options.Gateway.Port == 0 || options.PeerPort == 0, () => StartOnce(options, cancellation));
        }
        catch (Exception error) when (error is not UsageException)
        {
            cancellation.ThrowIfCancellationRequested();
            throw new UsageException(error is RedisException
                ? $"The silo cannot use Redis at {ConfigurationOptions.Parse(options.Redis!).EndPoints[0]}. "
                + "Check --redis, and that it is running."
                : $"The silo could not start: {error.GetBaseException().Message}");
        }
    }

    public void Dispose() => OrleansHost.Stop(_host);

    private static SiloHost StartOnce(SiloOptions options, CancellationToken cancellation)
    {
        var silo = new SiloHost(options);
        try
        {
            silo._host.StartAsync(cancellation).WaitAsync(LongestStart, cancellation).GetAwaiter().GetResult();
            return silo;
        }
        catch
        {
            silo.Dispose();
            throw;
        }
    }

    // The agent's own project may hold grains, such as those of a development backend. Nobody is to reach them through this silo.
    private static bool IsForeign(Type grain) =>
        grain.Assembly != typeof(SiloHost).Assembly && grain.Assembly != typeof(ISiloBuilder).Assembly;

    // Orleans reads port 0 as "no gateway", and reports a port in use with a page of stack traces.
    private static (IPEndPoint Gateway, IPEndPoint Peers) Reserve(SiloOptions options)
    {
        using var gateway = Bind(options.Gateway);
        using var peers = Bind(new IPEndPoint(options.Gateway.Address, options.PeerPort));
        return ((IPEndPoint)gateway.LocalEndPoint!, (IPEndPoint)peers.LocalEndPoint!);
    }

    private static Socket Bind(IPEndPoint address)
    {
        var socket = new Socket(address.AddressFamily, SocketType.Stream, ProtocolType.Tcp);
        try
        {
            socket.Bind(address);
            return socket;
        }
        catch (SocketException error)
        {
            socket.Dispose();
            throw new UsageException(
                $"The silo cannot listen on {address}: {error.Message}. Name an address of this machine, and a free port.");
        }
    }

    /// <summary>Orleans' own handler ends the process, which may be a controller that has results to write.</summary>
    private sealed class Handler(SiloHost silo) : IFatalErrorHandler
    {
        public bool IsUnexpected(Exception exception) => true;

        public void OnFatalException(object? sender = null, string? context = null, Exception? exception = null) =>
            silo._failed.TrySetResult(context ?? exception?.Message ?? "Orleans gave no cause.");
    }
}
