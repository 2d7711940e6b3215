namespace Swarm.Abstractions;

/// <summary>A reply, a push or a timeout on its way to an instance's scheduler.</summary>
public interface IInboxItem
{
    /// <summary>Runs on the exclusive scheduler. A task completed here resumes its waiter inline, before the next item.</summary>
    void Deliver();
}
