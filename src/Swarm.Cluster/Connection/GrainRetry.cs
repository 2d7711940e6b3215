using System.Diagnostics;
using System.Net.Sockets;
using System.Security.Authentication;
using Swarm.Cluster.Protocol;

namespace Swarm.Cluster.Connection;

/// <summary>
/// Calls a grain again and again, until it answers or has been silent for too long. It blocks its thread and uses no timer, so that it
/// still gives up when scenarios have starved the thread pool.
/// </summary>
internal static class GrainRetry
{
    public static bool IsTransient(Exception error) =>
        error is OrleansException or TimeoutException or IOException or SocketException or AuthenticationException;

    /// <exception cref="RunAbandonedException">There was no answer.</exception>
    public static T Call<T>(Func<Task<T>> call, CancellationToken cancellation) => Repeat(
        left => call() is var answer && Task.WaitAny([answer], (int)left.TotalMilliseconds, cancellation) == 0
            ? answer.GetAwaiter().GetResult()
            : throw new TimeoutException(),
        cancellation);

    /// <summary>Repeats an attempt that blocks, and gives it the time that is left.</summary>
    /// <exception cref="RunAbandonedException">There was no answer.</exception>
    public static T Repeat<T>(Func<TimeSpan, T> attempt, CancellationToken cancellation)
    {
        var start = Stopwatch.GetTimestamp();
        while (Timing.Silence - Stopwatch.GetElapsedTime(start) is var left && left > TimeSpan.Zero)
        {
            try
            {
                return attempt(left);
            }
            catch (Exception error) when (IsTransient(error))
            {
                cancellation.WaitHandle.WaitOne(Timing.RetryDelay);
                cancellation.ThrowIfCancellationRequested();
            }
        }

        throw new RunAbandonedException($"the silo that holds the run did not answer for {Timing.Silence.Seconds} s");
    }

    /// <inheritdoc cref="Call{T}"/>
    public static void Tell(Func<Task> call, CancellationToken cancellation) => Call(
        async () =>
        {
            await call();
            return true;
        },
        cancellation);
}

/// <summary>This process is cut off from its run. The message is the cause, as a clause.</summary>
internal sealed class RunAbandonedException(string cause) : Exception(cause);
