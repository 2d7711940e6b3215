namespace Swarm.Results;

/// <summary>The backend's series that had changed most when a limit broke. They are leads, and not causes.</summary>
/// <param name="AtSeconds">The moment, on the run's clock.</param>
/// <param name="Series">By endpoint, each with its greatest change first.</param>
public sealed record WhatMoved(double AtSeconds, IReadOnlyList<MovedSeries> Series);
