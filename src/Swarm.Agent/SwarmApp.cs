using System.Reflection;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent;
using Swarm.Agent.Catalog;
using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Hosting;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Core.Timing;
using Swarm.Results;

namespace Swarm;

/// <summary>
/// An agent: your scenarios, the services they need, and Swarm's command line. Build it in one method that <c>Program.cs</c> and your
/// tests both call.
/// </summary>
public sealed class SwarmApp
{
    internal AppDefinition Definition { get; private set; } = new() { Features = BuiltInFeatures.Create() };

    /// <summary>Adds every public, concrete scenario class of an assembly. Each goes by its class name.</summary>
    public SwarmApp AddScenarios(Assembly assembly)
    {
        ArgumentNullException.ThrowIfNull(assembly);
        return AddScenarios(assembly.GetExportedTypes().Where(ScenarioCatalog.IsScenario));
    }

    /// <summary>Adds one scenario class, public or not.</summary>
    public SwarmApp AddScenario<TScenario>()
        where TScenario : ScenarioBase => AddScenarios([typeof(TScenario)]);

    /// <summary>Adds a shape of load, which <c>--shape NAME</c> or <c>[Load(Shape = "NAME")]</c> chooses in any letter case.</summary>
    /// <exception cref="ArgumentException">The name is empty or taken.</exception>
    public SwarmApp AddLoadShape(string name, ILoadShape shape)
    {
        ArgumentException.ThrowIfNullOrWhiteSpace(name);
        ArgumentNullException.ThrowIfNull(shape);
        if (Definition.LoadShapes.ContainsKey(name))
        {
            throw new ArgumentException($"There is already a load shape \"{name}\". Give this one another name.", nameof(name));
        }

        return Become(Definition with { LoadShapes = Definition.LoadShapes.Add(name, shape) })
            .ConfigureServices(services => services.AddKeyedSingleton(name, shape));
    }

    /// <summary>
    /// Registers what scenarios, bots and modules need, and sets options in code. It is called at most twice for a run: to check it,
    /// and to host its instances. Flags, variables and <c>swarm.json</c> beat options that are set here.
    /// </summary>
    public SwarmApp ConfigureServices(Action<IServiceCollection> configure)
    {
        ArgumentNullException.ThrowIfNull(configure);
        return Become(Definition with { Registrations = Definition.Registrations.Add(configure) });
    }

    /// <summary>
    /// Sets what only code can, such as a codec or a reply classifier. Flags, variables and <c>swarm.json</c> beat what is set here.
    /// </summary>
    public SwarmApp ConfigureTransport(Action<TransportOptions> configure)
    {
        ArgumentNullException.ThrowIfNull(configure);
        return ConfigureServices(services => services.Configure(configure));
    }

    /// <summary>Adds an output, which follows every run from the process that controls it, and so sees all agents together.</summary>
    /// <param name="create">Makes a new output for each run, just before its load. If it throws, the run is refused.</param>
    public SwarmApp AddOutput(Func<RunOutput> create)
    {
        ArgumentNullException.ThrowIfNull(create);
        return AddFeatures(new UserOutputFeature(create));
    }

    /// <summary>Says how to start a backend for a run that names no target. It is stopped when the run ends.</summary>
    /// <param name="start">
    /// Gets each <c>--set Server:Key=Value</c> as <c>Key</c> and <c>Value</c>, and a token that fires on Ctrl-C or after a minute. If
    /// it throws, the run is refused with the exception's message.
    /// </param>
    public SwarmApp UseLocalBackend(Func<IReadOnlyDictionary<string, string>, CancellationToken, Task<LocalBackend>> start)
    {
        ArgumentNullException.ThrowIfNull(start);
        return Become(Definition with { StartLocalBackend = start });
    }

    /// <summary>Runs one command, such as <c>run Ping -d 30s</c>. While it runs, Ctrl-C, SIGTERM and SIGHUP stop it gracefully.</summary>
    /// <returns>The exit code: 0 passed, 1 failed, 2 refused, 3 invalid, 130 interrupted.</returns>
    public Task<int> Run(params string[] args)
    {
        ArgumentNullException.ThrowIfNull(args);
        BufferPool.Enlarge();
        return DedicatedThread.Run(() =>
        {
            using var console = new ConsoleQueue();
            var terminal = Terminal.OfProcess(console);
            using var signals = new Signals(terminal.Restore, TimeProvider.System);
            var exitCode = new CommandRunner(Definition, terminal, VariableReader.OfProcess()).Run(args, signals.Interrupted);
            if (terminal.TakeLossWarning() is { } loss)
            {
                terminal.Warn(loss);
            }

            console.Drain(signals.Interrupted);
            return exitCode;
        });
    }

    internal SwarmApp AddScenarios(IEnumerable<Type> types) =>
        Become(Definition with { ScenarioTypes = [.. Definition.ScenarioTypes, .. types] });

    internal SwarmApp AddFeatures(params IFeature[] features) =>
        Become(Definition with { Features = [.. Definition.Features, .. features] });

    private SwarmApp Become(AppDefinition definition)
    {
        Definition = definition;
        return this;
    }
}
