using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics.X86;

namespace Swarm.Abstractions;

/// <summary>
/// With a thousand bots, a bot's objects have left the core's cache by its next tick. Fetched together they take a fraction of the time
/// that they take one after another, as the code comes upon them. Only x64 has the instruction in .NET.
/// </summary>
internal static unsafe class CoreCache
{
    private const int LineBytes = 64;

    /// <summary>Asks for an object's first three lines. It is a hint, so null, a small object or one that moves does no harm.</summary>
    public static void Fetch(object? part) => Fetch((byte*)Unsafe.As<object?, nint>(ref part));

    /// <summary>The same for an item of an array, and what follows it.</summary>
    public static void FetchFrom<T>(ref T item) => Fetch((byte*)Unsafe.AsPointer(ref item));

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void Fetch(byte* start)
    {
        if (Sse.IsSupported)
        {
            Sse.Prefetch0(start);
            Sse.Prefetch0(start + LineBytes);
            Sse.Prefetch0(start + (2 * LineBytes));
        }
    }
}
