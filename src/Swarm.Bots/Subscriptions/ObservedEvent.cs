namespace Swarm;

/// <summary>A push, as its subscription saw it.</summary>
/// <typeparam name="T">The stream's message type.</typeparam>
public readonly record struct ObservedEvent<T>
{
    internal ObservedEvent(T message, long number, int bytes, long timestamp) =>
        (Message, Number, Bytes, Timestamp) = (message, number, bytes, timestamp);

    /// <summary>What the backend sent.</summary>
    public T Message { get; }

    /// <summary>Its place among the subscription's pushes, from 1.</summary>
    public long Number { get; }

    /// <summary>Its size in bytes.</summary>
    public int Bytes { get; }

    /// <summary>When it arrived in the transport, as a <see cref="TimeProvider.GetTimestamp"/> of the bot's clock.</summary>
    public long Timestamp { get; }
}
