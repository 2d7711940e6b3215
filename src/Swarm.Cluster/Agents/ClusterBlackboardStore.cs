using Swarm.Cluster.Connection;
using Swarm.Cluster.Protocol;
using Swarm.Core.Blackboard;

namespace Swarm.Cluster.Agents;

/// <summary>
/// One agent's way to the blackboard on the silo. All its instances share two calls: one carries whatever requests have gathered while
/// the last was under way, and one listens for answers. So a thousand waiters cost the silo no more messages than one.
/// </summary>
internal sealed class ClusterBlackboardStore(IBlackboardGrain grain, string agent) : IBlackboardStore
{
    private readonly Lock _gate = new();
    private readonly NumberedLog<StoreRequest> _unsent = new();
    private readonly Dictionary<long, TaskCompletionSource<StoreReply>> _unanswered = [];
    private long _received;
    private bool _isSending;
    private bool _isListening;
    private string? _lostBecause;

    public Task<StoreReply> Send(StoreRequest request)
    {
        var reply = new TaskCompletionSource<StoreReply>(TaskCreationOptions.RunContinuationsAsynchronously);
        lock (_gate)
        {
            if (_lostBecause is not null)
            {
                return Task.FromException<StoreReply>(Lost());
            }

            _unanswered.Add(_unsent.Next, reply);
            _unsent.Add(request);
            Start(ref _isSending, NextRequests);
        }

        return reply.Task;
    }

    /// <summary>Ends every request, present and future. Their iterations are cancelled, since the backend is not at fault.</summary>
    public void Fail(string cause)
    {
        lock (_gate)
        {
            _lostBecause ??= cause;
            foreach (var reply in _unanswered.Values)
            {
                reply.SetException(Lost());
            }

            _unanswered.Clear();
            _unsent.Confirm(long.MaxValue);
        }
    }

    private static long LengthOf(StoreRequest request) => (request as OfferTicket)?.Json.Length ?? 0;

    private RunEndingException Lost() => new($"The blackboard is out of reach: {_lostBecause}.");

    // The loop must take along neither the calling instance's scheduler nor its trace.
    private void Start(ref bool isRunning, Func<RequestBatch?> next)
    {
        if (!isRunning)
        {
            isRunning = true;
            ThreadPool.UnsafeQueueUserWorkItem(
                static state => _ = state.Store.Exchange(state.Next), (Store: this, Next: next), preferLocal: false);
        }
    }

    private RequestBatch? NextRequests()
    {
        lock (_gate)
        {
            _isSending = _unsent.Count > 0;
            return _isSending ? new RequestBatch(agent, _unsent.First, _unsent.Read(LengthOf), _received) : null;
        }
    }

    private RequestBatch? NextListen()
    {
        lock (_gate)
        {
            _isListening = _unanswered.Count > 0;
            return _isListening ? new RequestBatch(agent, _unsent.First, [], _received) : null;
        }
    }

    // It tries for as long as the run lasts: the agent's heartbeat decides when the silo is lost.
    private async Task Exchange(Func<RequestBatch?> next)
    {
        while (next() is { } batch)
        {
            try
            {
                Take(batch, await grain.Exchange(batch) ?? throw new RunAbandonedException("the silo no longer holds it for this agent"));
            }
            catch (Exception error) when (GrainRetry.IsTransient(error))
            {
                await Task.Delay(Timing.RetryDelay);
            }
            catch (Exception error)
            {
                Fail(error.Message);
            }
        }
    }

    private void Take(RequestBatch sent, AnswerBatch batch)
    {
        lock (_gate)
        {
            _unsent.Confirm(sent.First + sent.Requests.Count);
            foreach (var answer in batch.Answers.Skip((int)(_received - batch.First)))
            {
                _received++;
                if (_unanswered.Remove(answer.Request, out var reply))
                {
                    reply.SetResult(answer.Reply);
                }
            }

            if (_unanswered.Count > _unsent.Count)
            {
                Start(ref _isListening, NextListen);
            }
        }
    }
}
