using Swarm.Abstractions;
using Swarm.Core.Blackboard;

namespace Swarm;

/// <summary>A ticket on the blackboard, as its owner sees it.</summary>
public sealed class PlacedTicket
{
    private readonly InstanceWaits _waits;
    private readonly OpenRequest _offer;
    private readonly Operation _operation;

    internal PlacedTicket(InstanceWaits waits, OpenRequest offer, Operation operation) =>
        (_waits, _offer, _operation) = (waits, offer, operation);

    /// <summary>Waits until another instance has the ticket. If the wait fails, the ticket is withdrawn and nobody has it.</summary>
    /// <param name="timeout">The default is that of all waits, 10 s.</param>
    /// <exception cref="WaitTimeoutException">Nobody took it. At the end of the run the iteration is cancelled instead.</exception>
    public async Task WaitUntilTaken(TimeSpan? timeout = null)
    {
        var end = await _waits.Wait(
            _operation,
            timeout,
            () => _offer,
            static reply => reply.Status == StoreStatus.Expired ? "The ticket expired." : "Nobody took the ticket.");
        end.ThrowIfMissed();
    }

    /// <summary>Takes the ticket back. Gives false if another instance already has it.</summary>
    public async Task<bool> Withdraw()
    {
        _waits.Abandon(_offer.Id);
        return (await _offer.Reply).Status != StoreStatus.Done;
    }
}
