using Swarm.Bots.Waits;

namespace Swarm;

/// <summary>Turns a wait that may time out into one that must not.</summary>
public static class WaitResultExtensions
{
    /// <summary>Gives the message that matched.</summary>
    /// <exception cref="WaitTimeoutException">None did in time, which fails the run even if it is caught or never awaited.</exception>
    public static async Task<T> ThrowIfTimeout<T>(this Task<WaitResult<T>> wait)
    {
        (wait.AsyncState as WaitStakes)?.MustSucceed = true;
        return (await wait).Event.Message;
    }
}
