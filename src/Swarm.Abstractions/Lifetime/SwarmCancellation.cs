namespace Swarm.Abstractions;

/// <summary>
/// Tells Swarm's own tokens, such as <c>Stopping</c>, from a scenario's. A linked token does not say which of its sources fired, but its
/// callbacks run inside that source's <see cref="CancellationTokenSource.Cancel()"/>, on the same thread.
/// </summary>
internal static class SwarmCancellation
{
    [ThreadStatic]
    private static int _depth;

    /// <summary>In a token's callback: whether Swarm has fired it.</summary>
    public static bool IsUnderWay => _depth > 0;

    public static void Cancel(CancellationTokenSource source)
    {
        _depth++;
        try
        {
            source.Cancel();
        }
        finally
        {
            _depth--;
        }
    }
}
