namespace Swarm.Abstractions;

/// <summary>A part of a bot that its ticks and updates pass through, and that is fetched into the core's cache before them.</summary>
internal interface IWorkingSet
{
    /// <summary>The objects that they use. One that is missing or out of date costs only time. Any thread may ask.</summary>
    IEnumerable<object?> Parts { get; }
}
