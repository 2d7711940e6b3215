using System.Collections.Concurrent;

namespace Swarm.Transport.Tests.Messages;

/// <summary>Stands where a connection's subscription would.</summary>
internal sealed class Listener : IPushReceiver<string>
{
    public Listener(IPushSource<string> connection) => connection.Receiver = this;

    public ConcurrentQueue<string> Heard { get; } = new();

    public bool IsComplete { get; private set; }

    public Task Until(string message) => Waiting.Until(() => Heard.Contains(message));

    public void Receive(Operation push, string message, int bytes, long arrivedAt) => Heard.Enqueue(message);

    public void Complete() => IsComplete = true;
}
