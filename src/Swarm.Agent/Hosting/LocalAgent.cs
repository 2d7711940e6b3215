using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Catalog;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Core.Runs;
using Swarm.Results;

namespace Swarm.Agent.Hosting;

/// <summary>This process's part in one run: its services and its instances. A lone agent and one of a cluster are built alike.</summary>
internal sealed class LocalAgent : IDisposable
{
    private readonly AgentServices _services;

    private LocalAgent(AgentServices services, LocalLoadHost host) => (_services, Host) = (services, host);

    public LocalLoadHost Host { get; }

    public IServiceProvider Services => _services.Provider;

    /// <param name="app">Has the scenarios, registrations and plug-ins.</param>
    /// <param name="request">With its secrets.</param>
    /// <param name="name">The name on its snapshots.</param>
    /// <param name="shard">Its part of the load.</param>
    /// <param name="terminal">Takes the logs.</param>
    /// <param name="configure">Registers more services, after the plug-ins have.</param>
    /// <param name="clockOffset">What to add to this machine's wall clock to get the controller's.</param>
    /// <exception cref="UsageException">The request does not fit this app or this machine.</exception>
    public static LocalAgent Create(
        SwarmApp app,
        RunRequest request,
        string name,
        Shard shard,
        Terminal terminal,
        Action<IServiceCollection>? configure = null,
        TimeSpan clockOffset = default)
    {
        var secrets = HiddenValues.SecretsOf(request, app);
        var services = new AgentServices(app, request.Settings, Add, terminal.Warn);
        try
        {
            var provider = services.Provider;
            if (services.Transport.Validate() is { Count: > 0 } problems)
            {
                throw new UsageException([.. problems.Select(secrets.Redact)]);
            }

            app.Plugins.ForEach(plugin => plugin.StartServices(provider));
            var options = new LoadHostOptions { AgentName = name, Shard = shard, ClockOffset = clockOffset, Redact = secrets.Redact };
            return new LocalAgent(
                services, new LocalLoadHost(provider, request.Plan, new ScenarioSource(new ScenarioCatalog(app), provider), options));
        }
        catch
        {
            services.Dispose();
            throw;
        }

        void Add(IServiceCollection all)
        {
            all.AddSingleton(request).AddSingleton(terminal).AddSingleton(secrets);
            TerminalLog.Add(all, request.Settings.Get(RunSettings.Log));
            app.Plugins.ForEach(plugin => plugin.AddServices(all, request));
            configure?.Invoke(all);
        }
    }

    public void Dispose() => _services.Dispose();
}
