using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.DependencyInjection.Extensions;
using Microsoft.Extensions.Hosting;
using Orleans.Configuration;
using Orleans.Serialization;
using Swarm.Cluster.Protocol;
using Swarm.Results;

namespace Swarm.Cluster.Connection;

/// <summary>What the host of a silo and that of a client have in common.</summary>
internal static class OrleansHost
{
    private static readonly TimeSpan LongestStop = TimeSpan.FromSeconds(3);

    public static IHostBuilder Create() => new HostBuilder().ConfigureServices(services =>
    {
        services.AddSingleton<IHostLifetime, NoSignals>();
        services.TryAddSingleton(TimeProvider.System);
        services.Configure<ClusterOptions>(cluster => cluster.ClusterId = cluster.ServiceId = "swarm");
        services.Configure<ClientMessagingOptions>(messaging => messaging.ResponseTimeout = Timing.ResponseTimeout);
        services.Configure<SiloMessagingOptions>(messaging => messaging.ResponseTimeout = Timing.ResponseTimeout);
        services.AddSerializer(serializer => serializer.AddJsonSerializer(
            type => type.Namespace == typeof(Orders).Namespace && type is { IsClass: true }, ResultJson.Compact));
    });

    /// <summary>Orleans waits politely for peers that may be gone. A process that is done does not.</summary>
    public static void Stop(IHost host) => Task.WaitAny(
        [
            Task.Run(async () =>
            {
                await host.StopAsync(LongestStop);
                host.Dispose();
            }),
        ],
        LongestStop);

    /// <summary>Leaves Ctrl-C to Swarm, which needs the cluster for a graceful stop.</summary>
    private sealed class NoSignals : IHostLifetime
    {
        public Task WaitForStartAsync(CancellationToken cancellationToken) => Task.CompletedTask;

        public Task StopAsync(CancellationToken cancellationToken) => Task.CompletedTask;
    }
}
