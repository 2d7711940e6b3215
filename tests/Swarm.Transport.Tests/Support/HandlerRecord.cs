namespace Swarm.Transport.Tests.Support;

/// <summary>What a test and the server's handler of one call tell each other.</summary>
public sealed class HandlerRecord
{
    /// <summary>Completes with the deadline that the handler sees.</summary>
    public TaskCompletionSource<DateTime> Entered { get; } = new(TaskCreationOptions.RunContinuationsAsynchronously);

    public TaskCompletionSource Cancelled { get; } = new(TaskCreationOptions.RunContinuationsAsynchronously);

    public TaskCompletionSource Resume { get; } = new(TaskCreationOptions.RunContinuationsAsynchronously);

    public int Written { get; set; }

    /// <summary>How many orders with this key a handler has read from a stream.</summary>
    public int Read { get; set; }
}
