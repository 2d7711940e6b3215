using Swarm.Abstractions;

namespace Swarm.Core.Blackboard;

/// <summary>What the parts that serve one instance, such as its blackboard, may know of it.</summary>
internal interface IInstanceContext
{
    string Scenario { get; }

    /// <summary>Unique in the run, such as <c>GroupInvite#3</c>.</summary>
    string Name { get; }

    /// <summary>-1 outside <c>Run</c>.</summary>
    long Iteration { get; }

    Random Random { get; }

    TimeProvider Time { get; }

    TimeSpan WaitTimeout { get; }

    BotObserver Observer { get; }

    IMetrics Metrics { get; }

    CancellationToken Stopping { get; }

    CancellationToken Cancellation { get; }

    /// <summary>Says that the instance has stood still from that timestamp until now, while Swarm read a file.</summary>
    void WaitedForFeed(string path, long since);
}
