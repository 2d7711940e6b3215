namespace Swarm.Transport;

/// <summary>What an <see cref="OutgoingFrame"/> does to its call. A codec ignores the steps that its protocol lacks.</summary>
public enum CallStep
{
    /// <summary>Starts the call, with its request unless the client streams them.</summary>
    Start,

    /// <summary>A message that the client streams.</summary>
    Message,

    /// <summary>The client will stream no more messages.</summary>
    EndOfRequests,

    /// <summary>The client has given the call up.</summary>
    Cancel,

    /// <summary>The client has read from a stream and has room for more. Only Swarm's own envelope gets this step.</summary>
    Credit,
}
