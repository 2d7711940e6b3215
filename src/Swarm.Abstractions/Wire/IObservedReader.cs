namespace Swarm.Abstractions;

/// <summary>What a transport's stream reader knows beyond the message itself. Subscriptions ask their reader for it.</summary>
public interface IObservedReader
{
    /// <summary>The method that the stream belongs to, such as <c>game.GroupService/Subscribe</c>.</summary>
    string Method { get; }

    /// <summary>The size of the current message on the wire.</summary>
    int CurrentBytes { get; }

    /// <summary>The timestamp at which the current message arrived in the transport.</summary>
    long CurrentArrivedAt { get; }

    /// <summary>Whether the stream ended because the bot disconnected, or by a drop or an error that the scenario expected.</summary>
    bool EndWasExpected { get; }

    /// <summary>Takes the stream as accepted once its request has been sent, so its call is not timed to the server's answer.</summary>
    /// <returns>Completes at that moment, or fails with the call if that ends first.</returns>
    Task AcceptOnceSent() => Task.CompletedTask;
}
