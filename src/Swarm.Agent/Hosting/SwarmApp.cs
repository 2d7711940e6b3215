using System.Reflection;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.CommandLine;
using Swarm.Agent.Hosting;
using Swarm.Agent.Running;

namespace Swarm;

/// <summary>
/// An agent: your scenarios, the services they need, and Swarm's command line. Build it in one method that <c>Program.cs</c> and your
/// tests both call.
/// </summary>
public sealed class SwarmApp
{
    internal List<Type> ScenarioTypes { get; } = [];

    internal List<Action<IServiceCollection>> Registrations { get; } = [];

    internal List<Verb> Verbs { get; } = BuiltIns.Verbs();

    internal List<RunPlugin> Plugins { get; } = BuiltIns.Plugins();

    internal Func<IReadOnlyDictionary<string, string>, CancellationToken, Task<LocalBackend>>? StartLocalBackend { get; private set; }

    /// <summary>Adds every public, concrete scenario class of an assembly. Each goes by its class name.</summary>
    public SwarmApp AddScenarios(Assembly assembly)
    {
        ArgumentNullException.ThrowIfNull(assembly);
        ScenarioTypes.AddRange(assembly.GetExportedTypes()
            .Where(type => type is { IsAbstract: false, ContainsGenericParameters: false } && type.IsSubclassOf(typeof(ScenarioBase))));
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
}
