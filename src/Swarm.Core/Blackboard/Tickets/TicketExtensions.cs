using Swarm.Bots.Waits;
using Swarm.Core.Blackboard;

namespace Swarm;

/// <summary>Turns a wait for tickets that may come up empty into one that must not.</summary>
public static class TicketExtensions
{
    /// <summary>Gives what <see cref="ITicketBoard.TryGetTicket"/> or <see cref="ITicketBoard.TryGetTickets"/> took.</summary>
    /// <exception cref="WaitTimeoutException">It took nothing. At the end of the run the iteration is cancelled instead.</exception>
    public static async Task<T> ThrowIfTicketIsNull<T>(this Task<T?> take)
        where T : class
    {
        var wait = take.AsyncState as (Task<WaitEnd> End, WaitStakes Stakes)?;
        wait?.Stakes.MustSucceed = true;
        if (await take is { } taken)
        {
            return taken;
        }

        if (wait is { End: var end })
        {
            (await end).ThrowIfMissed();
        }

        throw new WaitTimeoutException("No ticket came", "Check that another instance places one of this type, with the same key.");
    }
}
