using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.DependencyInjection.Extensions;
using Swarm.Abstractions;
using Swarm.Transport.Hosting;
using Swarm.Transport.NativeGrpc;

namespace Swarm;

/// <summary>Registers the transport.</summary>
public static class TransportServiceExtensions
{
    /// <summary>Connects every bot to <paramref name="target"/>, whose scheme picks the transport. An agent does this for you.</summary>
    public static IServiceCollection AddSwarmTransport(this IServiceCollection services, Uri target) =>
        services.AddSwarmTransport(options => options.Target = target);

    /// <summary>
    /// Gives every bot a <see cref="BotConnection"/>, a gRPC <see cref="Grpc.Core.CallInvoker"/> and an <see cref="HttpClient"/>.
    /// It may be called more than once; every <paramref name="configure"/> runs, in order.
    /// </summary>
    public static IServiceCollection AddSwarmTransport(this IServiceCollection services, Action<TransportOptions>? configure = null)
    {
        var options = services.AddOptions<TransportOptions>();
        if (configure is not null)
        {
            options.Configure(configure);
        }

        services.TryAddSingleton<TransportRuntime>();
        services.TryAddSingleton<SharedChannels>();
        services.TryAddSingleton<ICallRules, CallRules>();
        services.TryAddScoped(bot => new BotConnection(
            bot.GetRequiredService<BotWire>(), bot.GetRequiredService<TransportRuntime>(), bot.GetRequiredService<SharedChannels>()));
        services.TryAddScoped(bot => bot.GetRequiredService<BotConnection>().Invoker);

        // Not TryAdd: AddHttpClient registers a plain client too, whose calls nobody would count.
        services.Replace(ServiceDescriptor.Scoped(bot => bot.GetRequiredService<BotConnection>().Http));
        return services;
    }
}
