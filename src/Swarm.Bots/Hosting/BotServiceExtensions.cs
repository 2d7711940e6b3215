using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.DependencyInjection.Extensions;
using Swarm.Abstractions;
using Swarm.Bots.Hosting;
using Swarm.Bots.Instrumentation;

namespace Swarm;

/// <summary>Registers and spawns bots.</summary>
public static class BotServiceExtensions
{
    /// <summary>Adds what every bot needs. Bots and modules themselves need no registration. An agent calls this for you.</summary>
    public static IServiceCollection AddSwarmBots(this IServiceCollection services, Action<BotOptions>? configure = null)
    {
        var options = services.AddOptions<BotOptions>();
        if (configure is not null)
        {
            options.Configure(configure);
        }

        services.TryAddSingleton(TimeProvider.System);
        services.TryAddSingleton<BotEnvironment>();
        services.TryAddScoped<CurrentBot>();
        services.TryAddScoped(scope => scope.GetRequiredService<CurrentBot>().Runtime);
        services.TryAddScoped(scope => scope.GetRequiredService<CurrentBot>().Runtime.Context);
        services.TryAddScoped(scope => new BotWire(scope.GetRequiredService<BotContext>()));
        services.TryAddScoped(scope => scope.GetRequiredService<CurrentBot>().Runtime.Instrumentation);
        services.TryAddScoped(scope =>
            scope.GetRequiredService<CurrentBot>().Runtime.Host.Metrics ?? new NoMetrics(scope.GetRequiredService<TimeProvider>()));
        return services;
    }

    /// <summary>
    /// Makes a lone bot with a scheduler of its own, for a program that has no scenario. If one of its streams breaks or one of its
    /// handlers throws, its pending waits throw that cause, and so does disposing it.
    /// </summary>
    public static TBot SpawnBot<TBot>(this IServiceProvider services, string? name = null)
        where TBot : BotClientBase => new LoneBotObserver(BotEnvironment.Of(services)).Host.Spawn<TBot>(name);
}
