using System.Runtime.CompilerServices;

namespace Swarm;

/// <summary>
/// Where instances meet: what they share here means the same in one process and over a cluster. What an iteration holds (tickets, leased
/// rows, waits) is given up when it ends; what <c>SetUp</c> holds, when the instance ends.
/// </summary>
public interface IBlackboard
{
    /// <summary>Queues through which instances find partners.</summary>
    ITicketBoard Tickets { get; }

    /// <summary>Deals the roles in turn to the instances of this scenario. A role that is listed twice is dealt twice as often.</summary>
    Task<T> RoundRobinRole<T>(params IEnumerable<T> roles);

    /// <summary>Deals the roles in turn, each as many times in a row as its weight, which may be 0.</summary>
    Task<T> RoundRobinRole<T>(params IEnumerable<(T Role, int Weight)> roles);

    /// <summary>Deals the roles of a named list in turn. The name tells lists apart, so roles need no text: they may be methods.</summary>
    /// <remarks>Strings alone are all roles, as in <c>RoundRobinRole("tank", "healer")</c>. To name those, put them in brackets.</remarks>
    [OverloadResolutionPriority(-1)]
    Task<T> RoundRobinRole<T>(string name, params IEnumerable<T> roles);

    /// <summary>Deals the roles of a named list in turn, each as many times in a row as its weight, which may be 0.</summary>
    [OverloadResolutionPriority(-1)]
    Task<T> RoundRobinRole<T>(string name, params IEnumerable<(T Role, int Weight)> roles);

    /// <summary>Adds to a counter that all scenarios of the run share, and gives its new value. Counters start at 0.</summary>
    Task<long> Increment(string counter, long amount = 1);

    /// <summary>Gives a counter's value.</summary>
    Task<long> ReadCounter(string counter);

    /// <summary>
    /// Waits until <paramref name="size"/> callers have come, and releases them at once; later ones form the next round. How long after
    /// the last arrival each one resumed is recorded as the custom timing <c>NAME release</c>, whose maximum is the release's width.
    /// </summary>
    /// <param name="name">Shared by all scenarios of the run.</param>
    /// <param name="size">How many are released together.</param>
    /// <param name="timeout">The default is that of all waits, 10 s.</param>
    /// <exception cref="WaitTimeoutException">
    /// Too few came; it says how many. At the end of the run the iteration is cancelled instead.
    /// </exception>
    Task Barrier(string name, int size, TimeSpan? timeout = null);

    /// <summary>
    /// Declares that this instance's waits for tickets, takers and barriers may time out: those that begin or end before the result is
    /// disposed. Such a wait still throws, but is no error of the run.
    /// </summary>
    IDisposable ExpectSilence();

    /// <summary>Gives a row of a data file, chosen by the feed's <see cref="FeedMode"/>.</summary>
    /// <exception cref="FeedException">The file cannot be read, or it has run out of rows.</exception>
    Task<T> NextRow<T>(Feed<T> feed)
        where T : class;
}
