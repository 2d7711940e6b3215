using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Swarm.Bots.Errors;

/// <summary>
/// Sees exceptions as they are thrown, for the two places where C# shows none: a <c>Dispose</c> that an exception passes, and a task that
/// may or may not be awaited. It listens only from its first use, and costs nothing while nothing is thrown.
/// </summary>
internal static class ThrowWatch
{
    // A finally block on the way may throw and catch a few exceptions of its own.
    private const int KeptPerThread = 4;

    [ThreadStatic]
    private static Queue<(long Number, Exception Error)>? _recent;

    private static long _thrown;
    private static int _isListening;

    /// <summary>Starts listening if need be, and gives the number of the latest throw.</summary>
    public static long Listen()
    {
        if (Volatile.Read(ref _isListening) == 0 && Interlocked.Exchange(ref _isListening, 1) == 0)
        {
            AppDomain.CurrentDomain.FirstChanceException += OnThrown;
        }

        return Volatile.Read(ref _thrown);
    }

    /// <summary>
    /// The exceptions since throw number <paramref name="after"/> that may be unwinding this thread. The runtime tells only whether it is
    /// handling one, which is also so inside a catch block: these are suspects, until one is seen to arrive further out.
    /// </summary>
    public static Exception[] Suspects(long after) => Volatile.Read(ref _thrown) == after || Marshal.GetExceptionPointers() == 0
        ? []
        : [.. _recent?.Where(thrown => thrown.Number > after).Select(thrown => thrown.Error) ?? []];

    private static void OnThrown(object? sender, FirstChanceExceptionEventArgs thrown)
    {
        var recent = _recent ??= new();
        if (recent.Count == KeptPerThread)
        {
            recent.Dequeue();
        }

        recent.Enqueue((Interlocked.Increment(ref _thrown), thrown.Exception));
        (thrown.Exception as WaitTimeoutException)?.Insist();
    }
}
