using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Catalog;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Planning;
using Swarm.Agent.Warming;
using Swarm.Core.Instances;
using Swarm.Core.Runs;
using Swarm.Results;

namespace Swarm.Agent.Running;

/// <summary>This process's part in one run: its services and its instances. A lone agent and one of a cluster are built alike.</summary>
internal sealed class LocalAgent : IDisposable
{
    private readonly AgentServices _services;

    private LocalAgent(AgentServices services, LocalLoadHost host) => (_services, Host) = (services, host);

    public LocalLoadHost Host { get; }

    public IServiceProvider Services => _services.Provider;

    /// <param name="run">What to host.</param>
    /// <param name="name">The name on its snapshots.</param>
    /// <param name="shard">Its part of the load.</param>
    /// <param name="terminal">Takes the logs.</param>
    /// <param name="configure">Registers more services, after the features have.</param>
    /// <param name="clockOffset">What to add to this machine's wall clock to get the controller's.</param>
    /// <exception cref="UsageException">The request does not fit this app or this machine.</exception>
    public static LocalAgent Create(
        PreparedRun run,
        string name,
        Shard shard,
        Terminal terminal,
        Action<IServiceCollection>? configure = null,
        TimeSpan clockOffset = default)
    {
        var (app, request, secrets) = (run.App, run.Request, run.Secrets);
        var features = app.All<IServicesFeature>().ToList();
        var services = new AgentServices(app, request.Settings, Add, terminal.Warn);
        try
        {
            var provider = services.Provider;
            if (services.Transport.Validate() is { Count: > 0 } problems)
            {
                throw new UsageException([.. problems.Select(secrets.Redact)]);
            }

            CleanStart.Complete(run, shard);
            features.ForEach(feature => feature.StartServices(provider));
            var options = new LoadHostOptions { AgentName = name, Shard = shard, ClockOffset = clockOffset, Redact = secrets.Redact };
            var scenarios = new ScenarioSource(new ScenarioCatalog(app.ScenarioTypes), provider);
            return new LocalAgent(services, new LocalLoadHost(provider, request.Plan, scenarios, options));
        }
        catch
        {
            services.Dispose();
            throw;
        }

        void Add(IServiceCollection all)
        {
            all.AddSingleton(request).AddSingleton(terminal).AddSingleton(secrets).AddSingleton(secrets.Learned);
            TerminalLog.Add(all, request.Settings.Get(GeneralSettings.Log));
            features.ForEach(feature => feature.AddServices(all, request));
            configure?.Invoke(all);
        }
    }

    public void Dispose() => _services.Dispose();
}
