namespace Swarm.Abstractions;

/// <summary>
/// A connection whose pushes a subscription can take over, although its transport knows nothing of subscriptions. Whatever implements
/// it gains the property <c>Messages</c>.
/// </summary>
/// <typeparam name="T">The type of its pushes.</typeparam>
public interface IPushSource<T>
{
    /// <summary>Whose connection it is.</summary>
    BotWire Bot { get; }

    /// <summary>Who gets the pushes. Keep those that come before the first receiver is set, so that it misses no greeting.</summary>
    IPushReceiver<T>? Receiver { get; set; }
}
