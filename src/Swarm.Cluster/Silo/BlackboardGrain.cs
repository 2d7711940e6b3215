using Orleans.Concurrency;
using Orleans.Placement;
using Swarm.Cluster.Protocol;
using Swarm.Core.Blackboard;
using Swarm.Results;

namespace Swarm.Cluster.Silo;

/// <summary>
/// Serves the same store that a single process uses. It sits on its run's silo, so the two are lost together or not at all.
/// </summary>
[GrainType("swarm-blackboard")]
[Reentrant]
[PreferLocalPlacement]
internal sealed class BlackboardGrain(TimeProvider time) : Grain, IBlackboardGrain
{
    private readonly LocalBlackboardStore _store = new(time, Shard.Whole);
    private readonly Dictionary<string, Link> _links = [];

    public Task Open(string[] agents)
    {
        Array.ForEach(agents, agent => _links.TryAdd(agent, new Link()));

        // A soak test may leave its blackboard alone for hours.
        DelayDeactivation(TimeSpan.FromDays(365));
        return Task.CompletedTask;
    }

    public async Task<AnswerBatch?> Exchange(RequestBatch batch)
    {
        if (!_links.TryGetValue(batch.Agent, out var link))
        {
            return null;
        }

        link.Answers.Confirm(batch.Received);
        foreach (var request in batch.Requests.Skip((int)(link.Applied - batch.First)))
        {
            Apply(link, link.Applied++, request).Ignore();
        }

        if (batch.Requests.Count == 0 && link.Answers.Count == 0)
        {
            await link.ChangeSignal.Wait(Timing.LongPoll);
        }

        var answers = link.Answers.Read(LengthOf);
        if (answers.Length < link.Answers.Count)
        {
            // The agent may have nothing more to send, so its listener must come for the rest.
            link.ChangeSignal.Announce();
        }

        return new AnswerBatch(link.Answers.First, answers);
    }

    public Task Drop(string agent)
    {
        if (_links.Remove(agent, out var link))
        {
            foreach (var id in link.Waiting.ToArray())
            {
                _store.Send(new AbandonWait(id)).Ignore();
            }

            link.ChangeSignal.Announce();
        }

        return Task.CompletedTask;
    }

    public async Task Close()
    {
        await Task.WhenAll(_links.Keys.ToArray().Select(Drop));
        DeactivateOnIdle();
    }

    private static long LengthOf(Answer answer) => answer.Reply.Tickets?.Sum(ticket => (long)ticket.Json.Length) ?? 0;

    private async Task Apply(Link link, long number, StoreRequest request)
    {
        var reply = _store.Send(request);
        if (request is WaitingRequest waiting && !reply.IsCompleted)
        {
            link.Waiting.Add(waiting.Id);
            await reply;
            link.Waiting.Remove(waiting.Id);
            link.ChangeSignal.Announce();
        }

        link.Answers.Add(new Answer(number, await reply));
    }

    private sealed class Link
    {
        public long Applied { get; set; }

        public NumberedLog<Answer> Answers { get; } = new();

        public HashSet<string> Waiting { get; } = [];

        public ChangeSignal ChangeSignal { get; } = new();
    }
}
