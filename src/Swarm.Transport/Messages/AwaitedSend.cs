using Swarm.Abstractions;
using Swarm.Transport.Calls;

namespace Swarm.Transport.Messages;

/// <summary>A send that does not complete at once, because it has failed or the line is full.</summary>
internal sealed class AwaitedSend(BotWire bot, Operation operation, PendingCalls calls, TimeSpan timeout)
    : Exchange(bot, operation, calls, timeout)
{
    private readonly TaskCompletionSource _sent = new();

    public Task Sent => _sent.Task;

    public override void Deliver()
    {
        Report();
        _sent.SetFromTask(Error is null ? Task.CompletedTask : Task.FromException(Error));
    }
}
