using Swarm.Agent.Catalog;
using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Running;

namespace Swarm.Agent.Hosting;

/// <summary>The verbs and plug-ins that every agent has, in the order in which help shows them and runs call them.</summary>
internal static class BuiltIns
{
    public static List<Verb> Verbs() =>
    [
        new ListVerb(),
        new RunVerb(),
        new SchemaVerb(),
    ];

    public static List<RunPlugin> Plugins() =>
    [
    ];
}
