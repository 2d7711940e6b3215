using System.Net;
using System.Net.Sockets;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Hosting;
using Orleans.Configuration;
using Orleans.Messaging;
using Swarm.Agent.Configuration;
using Swarm.Cluster.Security;

namespace Swarm.Cluster.Connection;

/// <summary>An Orleans client. Once it has connected, it finds its way back to a silo that went away.</summary>
internal sealed class ClusterConnection : IDisposable
{
    // A silo that is starting may accept a connection and drop it, so one such is no refusal.
    private const int DropsThatMeanRefusal = 5;
    private static readonly TimeSpan RetryDelay = TimeSpan.FromMilliseconds(500);

    private readonly IHost _host;
    private readonly GatewayList _gateways;

    private ClusterConnection(IHost host, GatewayList gateways, ClusterKey key) => (_host, _gateways, Key) = (host, gateways, key);

    public ClusterKey Key { get; }

    /// <summary>Where a socket reaches them: at least one.</summary>
    public IReadOnlyList<EndPoint> Silos => _gateways.LastKnown;

    public IGrainFactory Grains => _host.Services.GetRequiredService<IClusterClient>();

    /// <summary>Waits for one of the silos to come up, until <paramref name="cancellation"/>.</summary>
    /// <param name="silos">Their addresses.</param>
    /// <param name="key">Admits this process.</param>
    /// <param name="cancellation">Ends the wait.</param>
    /// <param name="tunnel">The path of a Unix socket that leads to the silo, for a machine that cannot reach its address.</param>
    /// <exception cref="UsageException">A silo is there, and does not let this process in.</exception>
    public static ClusterConnection Open(
        IReadOnlyList<HostAddress> silos, ClusterKey key, CancellationToken cancellation, string? tunnel = null)
    {
        var gateways = new GatewayList(silos, tunnel is null ? null : new UnixDomainSocketEndPoint(tunnel));
        for (var drops = 0; drops < DropsThatMeanRefusal;)
        {
            if (!gateways.IsAnyListening().WaitAsync(cancellation).GetAwaiter().GetResult())
            {
                drops = 0;
            }
            else if (TryOpen(gateways, key, cancellation) is { } connection)
            {
                return connection;
            }
            else
            {
                drops++;
            }

            cancellation.WaitHandle.WaitOne(RetryDelay);
            cancellation.ThrowIfCancellationRequested();
        }

        throw new UsageException(
            $"The silo at {string.Join(", ", silos)} refused the connection. Give this process the same --key files as the silo, or, if "
            + "that has none, run both as one user. Check too that both clocks show the right day.");
    }

    public void Dispose() => OrleansHost.Stop(_host);

    private static ClusterConnection? TryOpen(GatewayList gateways, ClusterKey key, CancellationToken cancellation)
    {
        var host = OrleansHost.Create().UseOrleansClient(client =>
        {
            client.Services.AddSingleton<IGatewayListProvider>(gateways);
            client.Configure<GatewayOptions>(options => options.GatewayListRefreshPeriod = gateways.MaxStaleness);
            client.UseConnectionRetryFilter(static (_, _) => Task.FromResult(false));
            client.UseTls(key.Configure);
            if (gateways.Tunnel is { } tunnel)
            {
                new TunnelConnectionFactory(tunnel).Register(client.Services);
            }
        }).Build();
        try
        {
            host.StartAsync(cancellation).WaitAsync(cancellation).GetAwaiter().GetResult();
            return new ClusterConnection(host, gateways, key);
        }
        catch (Exception error) when (error is OperationCanceledException || GrainRetry.IsTransient(error))
        {
            OrleansHost.Stop(host);
            return null;
        }
    }
}
