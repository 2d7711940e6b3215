using Swarm.Core.Blackboard;

namespace Swarm.Cluster.Protocol;

/// <summary>One run's blackboard. Each agent's requests and answers are numbered, so a call that is repeated takes effect once.</summary>
internal interface IBlackboardGrain : IGrainWithStringKey
{
    Task Open(string[] agents);

    /// <summary>
    /// Applies the requests and gives the answers so far; without requests, waits a while for one. Null once the agent has no part in the
    /// run.
    /// </summary>
    Task<AnswerBatch?> Exchange(RequestBatch batch);

    /// <summary>Withdraws a lost agent's tickets and ends its waits.</summary>
    Task Drop(string agent);

    Task Close();
}

/// <summary>Requests numbered from <paramref name="First"/>, from an agent that has had so many answers.</summary>
[Immutable]
internal sealed record RequestBatch(string Agent, long First, IReadOnlyList<StoreRequest> Requests, long Received);

/// <summary>Answers numbered from <paramref name="First"/>.</summary>
[Immutable]
internal sealed record AnswerBatch(long First, IReadOnlyList<Answer> Answers);

/// <summary>The reply to the request with that number.</summary>
internal sealed record Answer(long Request, StoreReply Reply);
