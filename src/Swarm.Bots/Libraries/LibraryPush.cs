using Swarm.Abstractions;

namespace Swarm.Bots.Libraries;

/// <summary>A push that a library has handed over, on its way to the bot's scheduler.</summary>
internal abstract class LibraryPush(LibraryPushes owner, Operation operation, int bytes) : IInboxItem
{
    public Operation Operation => operation;

    public int Bytes => bytes;

    public long ArrivedAt { get; set; }

    public long InjectedDelay { get; set; }

    public abstract object? Message { get; }

    void IInboxItem.Deliver() => owner.Deliver(this);

    /// <summary>Runs its handlers and wakes its waits, on the scheduler.</summary>
    public abstract void Raise();
}
