using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Logging;
using Microsoft.Extensions.Options;
using Swarm.Abstractions;
using Swarm.Bots.Stories;
using Swarm.Bots.Ticks;

namespace Swarm.Bots.Hosting;

/// <summary>What all bots of a service provider share, resolved once so that no bot pays for it.</summary>
internal sealed class BotEnvironment(IServiceProvider services)
{
    static BotEnvironment() => TimerResolution.Raise();

    public IServiceScopeFactory Scopes { get; } = services.GetRequiredService<IServiceScopeFactory>();

    public TimeProvider Time { get; } = services.GetRequiredService<TimeProvider>();

    public TickClock Ticks { get; } = new(services.GetRequiredService<TimeProvider>());

    public BotOptions Options { get; } = services.GetRequiredService<IOptions<BotOptions>>().Value;

    public ISpawnHook[] SpawnHooks { get; } = [.. services.GetServices<ISpawnHook>()];

    /// <summary>Null if no transport is registered.</summary>
    public ICallRules? CallRules => field ??= services.GetService<ICallRules>();

    public RecorderLimits RecorderLimits { get; } = services.GetService<RecorderLimits>() ?? RecorderLimits.Load;

    public LearnedSecrets Secrets { get; } = services.GetService<LearnedSecrets>() ?? new();

    /// <summary>Null unless debug logs are on.</summary>
    public ILogger? DebugLog { get; } =
        services.GetService<ILoggerFactory>()?.CreateLogger("Swarm.Bots") is { } log && log.IsEnabled(LogLevel.Debug) ? log : null;

    public FlightRecorder CreateRecorder() => new(Time, RecorderLimits, Secrets);

    public static BotEnvironment Of(IServiceProvider services) => services.GetService<BotEnvironment>()
        ?? throw new InvalidOperationException("Bots are not registered. Call services.AddSwarmBots() first.");
}
