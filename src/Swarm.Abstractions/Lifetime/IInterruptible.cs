namespace Swarm.Abstractions;

/// <summary>Holds pending work of a bot. A connection registers once, so that no call pays for a cancellation registration.</summary>
public interface IInterruptible
{
    /// <summary>Called on the exclusive scheduler.</summary>
    void Interrupt(Interruption reason);
}
