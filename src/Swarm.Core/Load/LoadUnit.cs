namespace Swarm;

/// <summary>What the levels of an <see cref="ILoadShape"/> count.</summary>
public enum LoadUnit
{
    /// <summary>Instances, each of which starts an iteration as soon as its last has ended.</summary>
    Instances,

    /// <summary>Iterations that start each second, however slow the backend is.</summary>
    StartsPerSecond,
}
