namespace Swarm.Core.Blackboard;

/// <summary>A request that waits in the store. It is completed under the store's lock, so its caller never resumes inline.</summary>
internal sealed class Waiter : TaskCompletionSource<StoreReply>
{
    private readonly Dictionary<string, Waiter> _all;

    public Waiter(WaitingRequest request, Dictionary<string, Waiter> all)
        : base(TaskCreationOptions.RunContinuationsAsynchronously)
    {
        (Request, _all, Node) = (request, all, new LinkedListNode<Waiter>(this));
        all.Add(request.Id, this);
    }

    public WaitingRequest Request { get; }

    /// <summary>Its place in the line that it waits in.</summary>
    public LinkedListNode<Waiter> Node { get; }

    /// <summary>For a ticket: how many came to its queue before it.</summary>
    public long Order { get; set; }

    public ITimer? Expiry { get; set; }

    public void End(StoreReply reply)
    {
        Node.List?.Remove(Node);
        _all.Remove(Request.Id);
        Expiry?.Dispose();
        SetResult(reply);
    }
}
