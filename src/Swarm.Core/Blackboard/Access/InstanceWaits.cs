using System.Globalization;
using Swarm.Abstractions;
using Swarm.Bots.Waits;

namespace Swarm.Core.Blackboard;

/// <summary>
/// What one instance has waiting in the store. A wait never just walks away: it asks the store to abandon it and takes the store's answer,
/// so that a ticket which was handed over at that very moment still arrives.
/// </summary>
internal sealed class InstanceWaits(RunBlackboard run, IInstanceContext instance)
{
    public static readonly TimeSpan LongestTimeout = TimeSpan.FromDays(45);

    private readonly List<OpenRequest> _open = [];
    private int _sweepAt = 16;
    private (long Iteration, bool WasMet)? _lastWait;

    /// <summary>Whether the present iteration's last wait was met; null if it has made none.</summary>
    public bool? WasMet => _lastWait?.Iteration == instance.Iteration ? _lastWait.Value.WasMet : null;

    public ExpectedSilence Silence { get; } = new();

    public OpenRequest Open(WaitingRequest request)
    {
        var open = new OpenRequest(
            request, run.Store.Send(request with { At = instance.Metrics.Now.UtcTicks }), InIteration: instance.Iteration >= 0);
        lock (_open)
        {
            if (_open.Count >= _sweepAt)
            {
                _open.RemoveAll(static other => other.Reply.IsCompleted);
                _sweepAt = 16 + (2 * _open.Count);
            }

            _open.Add(open);
        }

        return open;
    }

    public void Abandon(string id) => _ = run.Store.Send(new AbandonWait(id));

    /// <summary>Abandons what the iteration left open, or all. Says whether there was anything.</summary>
    public bool AbandonAll(bool iterationOnly)
    {
        lock (_open)
        {
            var left = _open.FindAll(open => (open.InIteration || !iterationOnly) && !open.Reply.IsCompleted);
            _open.RemoveAll(open => open.InIteration || !iterationOnly);
            left.ForEach(open => Abandon(open.Id));
            return left.Count > 0;
        }
    }

    /// <summary>Waits for a request to be met, and reports the wait. <paramref name="explain"/> says what there was instead.</summary>
    public async Task<WaitEnd> Wait(
        Operation operation, TimeSpan? timeout, Func<OpenRequest> open, Func<StoreReply, string> explain, WaitStakes? question = null)
    {
        var stakes = question ?? new WaitStakes(Silence, mustSucceed: true);
        var limit = timeout ?? instance.WaitTimeout;
        if (limit != Timeout.InfiniteTimeSpan)
        {
            ArgumentOutOfRangeException.ThrowIfLessThan(limit, TimeSpan.Zero, nameof(timeout));
            ArgumentOutOfRangeException.ThrowIfGreaterThan(limit, LongestTimeout, nameof(timeout));
        }

        var cancellation = instance.Cancellation;
        cancellation.ThrowIfCancellationRequested();
        var start = instance.Time.GetTimestamp();
        instance.Observer.OnStarted(null, operation, start, message: null, bytes: 0);
        var (began, opened) = (instance.Metrics.Now, open());
        _lastWait = (instance.Iteration, WasMet: false);
        var (reply, timedOut) = await Answer(opened, operation, limit, cancellation);
        var end = instance.Time.GetTimestamp();
        if (reply.Status == StoreStatus.Done)
        {
            _lastWait = (instance.Iteration, WasMet: true);
            run.NoteMet(operation, instance.Time.GetElapsedTime(start, end));
            instance.Observer.OnFinished(null, new Sample(operation, start, end));
            return new WaitEnd(reply, null);
        }

        var missed = reply.Status == StoreStatus.Expired || (timedOut && !cancellation.IsCancellationRequested);
        var error = reply.Status == StoreStatus.Refused ? new InvalidOperationException(reply.Refusal)
            : missed ? await Miss(opened.Request, operation, limit, began, explain(reply))
            : new OperationCanceledException($"The wait for {operation.Name} was given up. {explain(reply)}", cancellation);
        var outcome = error switch
        {
            OperationCanceledException => Outcome.Cancelled,
            WaitTimeoutException silence => stakes.Judge(silence, instance.Observer, bot: null, operation, instance.Time),
            _ => Outcome.Error,
        };
        outcome = outcome == Outcome.Expected && limit == TimeSpan.Zero ? Outcome.Cancelled : outcome;
        instance.Observer.OnFinished(null, new Sample(operation, start, end, outcome) { Error = error });
        if (!missed)
        {
            throw error;
        }

        // A look that found nothing has not waited, and a loop of them must let pushes in.
        await Task.Yield();
        return new WaitEnd(reply, error);
    }

    private async Task<(StoreReply Reply, bool TimedOut)> Answer(OpenRequest open, Operation wait, TimeSpan limit, CancellationToken cancel)
    {
        if (open.Reply.IsCompleted)
        {
            return (await open.Reply, false);
        }

        using var timeout = new CancellationTokenSource(limit, instance.Time);
        using var patience = new CancellationTokenSource(Timeout.InfiniteTimeSpan, instance.Time);
        using var giveUp = CancellationTokenSource.CreateLinkedTokenSource(timeout.Token, patience.Token, cancel);
        using var abandon = giveUp.Token.Register(() => Abandon(open.Id));
        using var ending = instance.Stopping.Register(() => patience.CancelAfter(run.PatienceFor(wait) ?? Timeout.InfiniteTimeSpan));
        return (await open.Reply, giveUp.IsCancellationRequested);
    }

    private async Task<Exception> Miss(WaitingRequest request, Operation operation, TimeSpan limit, DateTimeOffset began, string detail)
    {
        var summary = string.Create(
            CultureInfo.InvariantCulture, $"The scenario waited up to {limit.TotalSeconds:0.###} s for {operation.Name}");
        if (!instance.Stopping.IsCancellationRequested)
        {
            return new WaitTimeoutException(summary, detail);
        }

        // From now on the store notes when partners come. A look that did not wait has nobody to blame.
        var place = request.Marks().Partners;
        await run.RaiseMark(place, 0);
        return new RunEndingException(
            $"The run is ending, and no partner came for {operation.Name}. {detail}",
            new MissedPartner(
                operation.Name,
                place,
                limit > TimeSpan.Zero ? began + limit : DateTimeOffset.MaxValue,
                new WaitTimeoutException(summary, $"{detail} Its partners came later, or the backend still held them.")));
    }
}

/// <summary>A request that was sent to the store, and its answer to come.</summary>
internal sealed record OpenRequest(WaitingRequest Request, Task<StoreReply> Reply, bool InIteration)
{
    public string Id => Request.Id;
}

/// <summary>How a wait ended. <paramref name="Miss"/> is what to throw if it was not met in time.</summary>
internal sealed record WaitEnd(StoreReply Reply, Exception? Miss)
{
    public StoreReply ThrowIfMissed() => Miss is null ? Reply : throw (Miss as WaitTimeoutException)?.Insist() ?? Miss;
}
