using System.Reflection;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Catalog;
using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Hosting;
using Swarm.Agent.Running;
using Swarm.Core.Runs;

namespace Swarm;

/// <summary>
/// An agent: your scenarios, the services they need, and Swarm's command line. Build it in one method that <c>Program.cs</c> and your
/// tests both call.
/// </summary>
public sealed class SwarmApp
{
    internal List<Type> ScenarioTypes { get; private set; } = [];

    internal List<Action<IServiceCollection>> Registrations { get; private set; } = [];

    internal List<Verb> Verbs { get; } = BuiltIns.Verbs();

    internal List<RunPlugin> Plugins { get; private set; } = BuiltIns.Plugins();

    internal Func<IReadOnlyDictionary<string, string>, CancellationToken, Task<LocalBackend>>? StartLocalBackend { get; private set; }

    /// <summary>Adds every public, concrete scenario class of an assembly. Each goes by its class name.</summary>
    public SwarmApp AddScenarios(Assembly assembly)
    {
        ArgumentNullException.ThrowIfNull(assembly);
        ScenarioTypes.AddRange(assembly.GetExportedTypes().Where(ScenarioCatalog.IsScenario));
        return this;
    }

    /// <summary>Adds one scenario class, public or not.</summary>
    public SwarmApp AddScenario<TScenario>()
        where TScenario : ScenarioBase
    {
        ScenarioTypes.Add(typeof(TScenario));
        return this;
    }

    /// <summary>
    /// Registers what scenarios, bots and modules need, and sets options in code. It is called anew for every run, and before one to
    /// check it. Flags, variables and <c>swarm.json</c> beat options that are set here.
    /// </summary>
    public SwarmApp ConfigureServices(Action<IServiceCollection> configure)
    {
        ArgumentNullException.ThrowIfNull(configure);
        Registrations.Add(configure);
        return this;
    }

    /// <summary>
    /// Sets what only code can, such as a codec or a reply classifier. Flags, variables and <c>swarm.json</c> beat what is set here.
    /// </summary>
    public SwarmApp ConfigureTransport(Action<TransportOptions> configure)
    {
        ArgumentNullException.ThrowIfNull(configure);
        return ConfigureServices(services => services.Configure(configure));
    }

    /// <summary>Says how to start a backend for a run that names no target. It is stopped when the run ends.</summary>
    /// <param name="start">
    /// Gets each <c>--set Server:Key=Value</c> as <c>Key</c> and <c>Value</c>, and a token that fires on Ctrl-C or after a minute. If
    /// it throws, the run is refused with the exception's message.
    /// </param>
    public SwarmApp UseLocalBackend(Func<IReadOnlyDictionary<string, string>, CancellationToken, Task<LocalBackend>> start)
    {
        ArgumentNullException.ThrowIfNull(start);
        StartLocalBackend = start;
        return this;
    }

    /// <summary>Runs one command, such as <c>run Ping -d 30s</c>. While it runs, Ctrl-C and SIGTERM stop it gracefully.</summary>
    /// <returns>The exit code: 0 passed, 1 failed, 2 refused, 3 invalid, 130 interrupted.</returns>
    public Task<int> Run(params string[] args)
    {
        ArgumentNullException.ThrowIfNull(args);
        BufferPool.Enlarge();
        return DedicatedThread.Run(() =>
        {
            var terminal = Terminal.OfProcess();
            using var signals = new Signals(terminal, TimeProvider.System);
            return new CommandRunner(this, terminal, VariableReader.OfProcess()).Run(args, signals.Interrupted);
        });
    }

    /// <summary>A copy that can be added to while other threads use the original.</summary>
    internal SwarmApp Copy()
    {
        var copy = (SwarmApp)MemberwiseClone();
        (copy.ScenarioTypes, copy.Registrations, copy.Plugins) = ([.. ScenarioTypes], [.. Registrations], [.. Plugins]);
        return copy;
    }
}
