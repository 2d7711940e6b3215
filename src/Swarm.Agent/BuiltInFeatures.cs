using System.Collections.Immutable;
using Swarm.Agent.Faults;
using Swarm.Agent.Planning;
using Swarm.Agent.Reports;
using Swarm.Agent.Stories;
using Swarm.Agent.Telemetry;
using Swarm.Agent.Timeline;
using Swarm.Agent.Verbs;
using Swarm.Agent.Verbs.Capacity;
using Swarm.Agent.Verbs.Explore;
using Swarm.Agent.Verbs.Hunt;
using Swarm.Agent.Verbs.Repro;
using Swarm.Agent.Watching;

namespace Swarm.Agent;

/// <summary>The verbs and other features that every agent has, in the order in which help shows them and runs call them.</summary>
internal static class BuiltInFeatures
{
    public static ImmutableList<IFeature> Create() =>
    [
        new ListVerb(),
        new RunVerb(),
        new SteerVerb(),
        new CapacityVerb(),
        new ReportVerb(),
        new CompareVerb(),
        new TrendVerb(),
        new ReproVerb(),
        new HuntVerb(),
        new ExploreVerb(),
        new SchemaVerb(),

        // These two may refuse the run, so they come before those that put files into its folder.
        new DashboardFeature(),
        new PrometheusFeature(),
        new FaultsFeature(),
        new StoriesFeature(),
        new CheckpointFeature(),
        new ReportFeature(),
        new JournalFeature(),
        new TimelineFeature(),
        new OtlpFeature(OtlpSettings.OfProcess),
        new WatchFeature(),
    ];
}
