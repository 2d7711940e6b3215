namespace Swarm;

/// <summary>How a feed deals its rows.</summary>
public enum FeedMode
{
    /// <summary>Each row once in the run, in order.</summary>
    Unique,

    /// <summary>
    /// Each row to one holder at a time. It comes back when the iteration ends or, if drawn in <c>SetUp</c>, the instance.
    /// </summary>
    Leased,

    /// <summary>In order, starting again after the last row.</summary>
    Circular,

    /// <summary>Any row, by the iteration's seed.</summary>
    Random,
}
