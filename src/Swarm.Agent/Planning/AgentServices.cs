using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Options;
using Swarm.Agent.Configuration;
using Swarm.Agent.Hosting;

namespace Swarm.Agent.Planning;

/// <summary>The services of one run in one process: Swarm's, then the user's, then the settings on top.</summary>
internal sealed class AgentServices : IDisposable
{
    private readonly Action<string>? _warn;

    /// <param name="app">Has the user's registrations.</param>
    /// <param name="settings">Beat the options that those set.</param>
    /// <param name="add">Comes last.</param>
    /// <param name="warn">Hears if the services cannot be disposed.</param>
    /// <exception cref="UsageException">The user's registrations threw.</exception>
    public AgentServices(AppDefinition app, SettingValues settings, Action<IServiceCollection>? add, Action<string>? warn)
    {
        _warn = warn;
        var services = new ServiceCollection();
        services.AddLogging();
        FromUser(() => app.Registrations.ForEach(register => register(services)));
        services.AddSwarmBots().PostConfigure<BotOptions>(
            bots => bots.WaitTimeout = settings.Get(TransportSettings.WaitTimeout) ?? bots.WaitTimeout);
        services.AddSwarmTransport().PostConfigure<TransportOptions>(transport => TransportSettings.Apply(settings, transport));
        add?.Invoke(services);
        Provider = services.BuildServiceProvider();
        FromUser(() => _ = Transport);
    }

    public ServiceProvider Provider { get; }

    public TransportOptions Transport => Provider.GetRequiredService<IOptions<TransportOptions>>().Value;

    /// <summary>Without features or logs, for looking at options and scenario objects before a run.</summary>
    public static AgentServices ForChecks(AppDefinition app, SettingValues settings) => new(app, settings, add: null, warn: null);

    public void Dispose()
    {
        if (BoundedDisposal.Try(Provider) is { } cause)
        {
            _warn?.Invoke($"The run's services were not disposed: {cause}");
        }
    }

    private static void FromUser(Action step)
    {
        try
        {
            step();
        }
        catch (Exception error)
        {
            throw new UsageException($"ConfigureServices threw {error.GetType().Name}: {error.Message}");
        }
    }
}
