namespace Swarm.Abstractions;

/// <summary>The subscription's end of an <see cref="IPushSource{T}"/>. Call it only from an item of the bot's inbox.</summary>
/// <typeparam name="T">The type of its pushes.</typeparam>
public interface IPushReceiver<in T>
{
    /// <summary>Runs the handlers of a push that has been counted, and resumes the waits that it satisfies.</summary>
    /// <param name="push">The row that it is counted in.</param>
    /// <param name="message">What the backend sent.</param>
    /// <param name="bytes">Its size on the wire.</param>
    /// <param name="arrivedAt">The timestamp at which it arrived.</param>
    void Receive(Operation push, T message, int bytes, long arrivedAt);

    /// <summary>The connection has ended, and no more pushes will come.</summary>
    void Complete();
}
