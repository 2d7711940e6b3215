namespace Swarm.Core.Blackboard;

/// <summary>Holds one run's blackboard, in this process or on a silo. Only plain data crosses it.</summary>
internal interface IBlackboardStore
{
    /// <summary>
    /// One caller's requests take effect in the order sent, and those that need no waiting are answered in that order. A
    /// <see cref="WaitingRequest"/> is answered when it is met or abandoned, however long that takes. It may be called from any thread.
    /// </summary>
    Task<StoreReply> Send(StoreRequest request);
}
