using System.Diagnostics.CodeAnalysis;

namespace Swarm.Abstractions;

/// <summary>One direction of one connection through a faulty network. Messages leave in the order in which they entered.</summary>
[SuppressMessage("Design", "CA1001", Justification = "The token source has no timer, so it holds nothing to release.")]
public sealed class FaultLane
{
    // A stream's sender waits for room. Nothing slows a sender of datagrams, so a full line discards them, as a router does.
    private const int MaxDatagrams = 16_384;

    private readonly BotNetwork _network;
    private readonly bool _carriesDatagrams;
    private readonly Queue<Passage> _passages = new();
    private readonly CancellationTokenSource _flushing = new();
    private TaskCompletionSource? _emptied;
    private bool _moving;

    internal FaultLane(BotNetwork network, bool carriesDatagrams = false) => (_network, _carriesDatagrams) = (network, carriesDatagrams);

    /// <summary>Calls <paramref name="arrive"/> with the delay added, in timestamp units; inline if there is none.</summary>
    /// <param name="kind">The message's kind.</param>
    /// <param name="name">Its operation's name, or null for a message of the protocol itself.</param>
    /// <param name="bytes">Its size.</param>
    /// <param name="arrive">Must not throw. Once the bot has ended, it is called only for a datagram, or by <see cref="Flush"/>.</param>
    /// <param name="alias">A second name that holds may know it by, such as the type of a message on a stream.</param>
    public void Pass(MessageKind kind, string? name, long bytes, Action<long> arrive, string? alias = null) =>
        Pass(kind, name, bytes, Exposure.Full, arrive, alias);

    internal void Pass(MessageKind kind, string? name, long bytes, Exposure exposure, Action<long> arrive, string? alias = null)
    {
        lock (_passages)
        {
            var now = _network.Bot.Time.GetTimestamp();
            if (_carriesDatagrams && (_passages.Count >= MaxDatagrams || _network.IsCongested(kind, now)))
            {
                return;
            }

            var (due, hold) = _network.Plan(kind, name, bytes, exposure, now, alias);
            _passages.Enqueue(new Passage(now, due, hold, arrive));
            if (_moving)
            {
                return;
            }

            _moving = true;
        }

        _ = Move();
    }

    /// <summary>Ends all delays and holds for good, so that what a bot sent last is not lost when it closes the connection.</summary>
    /// <returns>Completes when the lane is empty. A stream's lane still waits for a black hole to end.</returns>
    public Task Flush()
    {
        _flushing.Cancel();
        lock (_passages)
        {
            return _moving ? (_emptied ??= new(TaskCreationOptions.RunContinuationsAsynchronously)).Task : Task.CompletedTask;
        }
    }

    private async Task Move()
    {
        var waited = false;
        while (Next() is { } passage)
        {
            var way = Travel(passage);
            waited |= !way.IsCompleted || passage.Due > passage.EnteredAt;
            await way.ConfigureAwait(false);

            // A relay may read a library's last datagram after the bot has ended, and before anybody has asked for a flush.
            if (_carriesDatagrams ? !_network.SwallowsDatagrams : !_network.Bot.HasEnded || _flushing.IsCancellationRequested)
            {
                passage.Arrive(waited ? _network.Bot.Time.GetTimestamp() - passage.EnteredAt : 0);
            }
        }
    }

    private async Task Travel(Passage passage)
    {
        await _network.WaitUntil(passage.Due, _flushing.Token).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        if (passage.Hold is { } hold)
        {
            await hold.Keep().WaitAsync(_flushing.Token).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }

        if (!_carriesDatagrams)
        {
            await _network.Reachable.ConfigureAwait(false);
        }
    }

    private Passage? Next()
    {
        lock (_passages)
        {
            _moving = _passages.TryDequeue(out var next);
            if (!_moving)
            {
                _emptied?.SetResult();
                _emptied = null;
            }

            return next;
        }
    }

    private sealed record Passage(long EnteredAt, long Due, NetworkHold? Hold, Action<long> Arrive);
}
