namespace Swarm.Abstractions;

/// <summary>What a transport has named with <see cref="BotWire.KeepAtHand"/>.</summary>
internal sealed class KeptParts(BotContext bot, object?[] parts) : IWorkingSet, IInterruptible, IDisposable
{
    public IEnumerable<object?> Parts => parts;

    public void Interrupt(Interruption reason)
    {
    }

    public void Dispose() => bot.Unregister(this);
}
