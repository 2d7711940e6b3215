namespace Swarm.Threading;

/// <summary>
/// Holds a <see cref="SpinLock"/> for a few stores, on the path of every call. Unlike a monitor, it does not ask for the thread's id on
/// entering and on leaving, and so it cannot be entered twice.
/// </summary>
internal readonly ref struct SpinHold
{
    private readonly ref SpinLock _gate;

    public SpinHold(ref SpinLock gate)
    {
        var isTaken = false;
        gate.Enter(ref isTaken);
        _gate = ref gate;
    }

    public void Dispose() => _gate.Exit(useMemoryBarrier: false);
}
