namespace Swarm.Agent.Watching;

/// <summary>A metrics endpoint that a run scrapes.</summary>
/// <param name="Name">What its gauges' names begin with.</param>
/// <param name="Url">With its credentials.</param>
/// <param name="Named">The metrics to chart beside the usual figures.</param>
/// <param name="IsUnasked">True for a local backend that no flag or threshold names. Nothing is printed about it.</param>
internal sealed record WatchedEndpoint(string Name, Uri Url, IReadOnlyList<MetricSelector> Named, bool IsUnasked = false);
