using Swarm.Abstractions;

namespace Swarm.Bots.Subscriptions;

/// <summary>Feeds a subscription from a connection of a message protocol, until it is disposed.</summary>
internal sealed class PushLink<T>(StreamSubscription<T> subscription) : IPushReceiver<T>, IDisposable
{
    private volatile bool _isStopped;

    public StreamSubscription<T> Subscription => subscription;

    public void Receive(Operation push, T message, int bytes, long arrivedAt)
    {
        if (!_isStopped)
        {
            // A message that was kept for the subscription has been counted long before.
            subscription.Runtime.Context.LastPush = (push, arrivedAt);
            subscription.Deliver(message, bytes, arrivedAt);
        }
    }

    public void Complete() => subscription.Release(this);

    public void Dispose() => _isStopped = true;
}
