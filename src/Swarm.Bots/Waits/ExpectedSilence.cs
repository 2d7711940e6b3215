using System.Reactive.Disposables;

namespace Swarm.Bots.Waits;

/// <summary>Knows whether a scenario has declared that the waits of a bot, or of its blackboard, may time out.</summary>
internal sealed class ExpectedSilence
{
    private int _declarations;

    public bool IsDeclared => Volatile.Read(ref _declarations) > 0;

    public IDisposable Declare()
    {
        Interlocked.Increment(ref _declarations);
        return Disposable.Create(() => Interlocked.Decrement(ref _declarations));
    }
}
