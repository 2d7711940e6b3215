using Swarm.Agent.Capacity;
using Swarm.Agent.Catalog;
using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Faults;
using Swarm.Agent.Hunt;
using Swarm.Agent.Reports;
using Swarm.Agent.Reports.Comparison;
using Swarm.Agent.Reports.Live;
using Swarm.Agent.Reports.Stored;
using Swarm.Agent.Repro;
using Swarm.Agent.Running;
using Swarm.Agent.Telemetry;
using Swarm.Agent.Timeline;

namespace Swarm.Agent.Hosting;

/// <summary>The verbs and plug-ins that every agent has, in the order in which help shows them and runs call them.</summary>
internal static class BuiltIns
{
    public static List<Verb> Verbs() =>
    [
        new ListVerb(),
        new RunVerb(),
        new CapacityVerb(),
        new ReportVerb(),
        new CompareVerb(),
        new ReproVerb(),
        new HuntVerb(),
        new SchemaVerb(),
    ];

    public static List<RunPlugin> Plugins() =>
    [
        // These two may refuse the run, so they come before those that put files into its folder.
        new DashboardPlugin(),
        new PrometheusPlugin(),
        new FaultsPlugin(),
        new StoriesPlugin(),
        new ReportPlugin(),
        new JournalPlugin(),
        new TimelinePlugin(),
        new OtlpPlugin(OtlpSettings.OfProcess),
    ];
}
