using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Logging;
using Microsoft.Extensions.Options;
using Swarm.Abstractions;

namespace Swarm.Bots.Hosting;

/// <summary>What all bots of a service provider share, resolved once so that no bot pays for it.</summary>
internal sealed class BotEnvironment(IServiceProvider services)
{
    private readonly IMessageFormatter? _formatter = services.GetService<IMessageFormatter>();

    public IServiceScopeFactory Scopes { get; } = services.GetRequiredService<IServiceScopeFactory>();

    public TimeProvider Time { get; } = services.GetRequiredService<TimeProvider>();

    public BotOptions Options { get; } = services.GetRequiredService<IOptions<BotOptions>>().Value;

    public ISpawnHook[] SpawnHooks { get; } = [.. services.GetServices<ISpawnHook>()];

    public RecorderLimits RecorderLimits { get; } = services.GetService<RecorderLimits>() ?? RecorderLimits.Load;

    /// <summary>Null unless debug logs are on.</summary>
    public ILogger? DebugLog { get; } =
        services.GetService<ILoggerFactory>()?.CreateLogger("Swarm.Bots") is { } log && log.IsEnabled(LogLevel.Debug) ? log : null;

    public static BotEnvironment Of(IServiceProvider services) => services.GetService<BotEnvironment>()
        ?? throw new InvalidOperationException("Bots are not registered. Call services.AddSwarmBots() first.");

    public string Format(object? message) => message is null ? "null" : _formatter?.Format(message) ?? message.ToString() ?? "";
}
