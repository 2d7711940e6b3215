namespace Swarm.Abstractions;

/// <summary>What <see cref="BotWire.BeginBatch"/> returns. Dispose it once, on the same thread and outside any lock.</summary>
public ref struct DeliveryBatch
{
    private SerialScheduler? _claimed;

    internal DeliveryBatch(SerialScheduler claimed) => _claimed = claimed;

    /// <summary>Delivers what was posted meanwhile, so the bot's handlers may run inside this call.</summary>
    public void Dispose()
    {
        (var claimed, _claimed) = (_claimed, null);
        claimed?.Execute();
    }
}
