namespace Swarm;

/// <summary>Turns a wait that may time out into one that must not.</summary>
public static class WaitResultExtensions
{
    /// <summary>Gives the message that matched.</summary>
    /// <exception cref="WaitTimeoutException">None did in time.</exception>
    public static async Task<T> ThrowIfTimeout<T>(this Task<WaitResult<T>> wait) => (await wait).Event.Message;
}
