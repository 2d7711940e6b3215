using System.Diagnostics;
using Swarm.Cluster.Protocol;

namespace Swarm.Cluster.Connection;

/// <summary>
/// Calls a grain again and again, until it answers or has been silent for too long. It blocks its thread and uses no timer, so that it
/// still gives up when scenarios have starved the thread pool.
/// </summary>
internal static class GrainRetry
{
    public static bool IsTransient(Exception error) => error is OrleansException or TimeoutException;

    /// <exception cref="RunAbandonedException">There was no answer.</exception>
    public static T Call<T>(Func<Task<T>> call, CancellationToken cancellation)
    {
        var start = Stopwatch.GetTimestamp();
        while (Timing.Silence - Stopwatch.GetElapsedTime(start) is var left && left > TimeSpan.Zero)
        {
            try
            {
                var answer = call();
                if (Task.WaitAny([answer], (int)left.TotalMilliseconds, cancellation) == 0)
                {
                    return answer.GetAwaiter().GetResult();
                }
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
