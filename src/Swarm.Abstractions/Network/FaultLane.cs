namespace Swarm.Abstractions;

/// <summary>One direction of one connection through a faulty network. Messages leave in the order in which they entered.</summary>
public sealed class FaultLane
{
    private readonly BotNetwork _network;
    private readonly Queue<Passage> _passages = new();
    private bool _moving;

    internal FaultLane(BotNetwork network) => _network = network;

    /// <summary>Calls <paramref name="arrive"/> with the delay added, in timestamp units; inline if there is none.</summary>
    /// <param name="kind">The message's kind.</param>
    /// <param name="name">Its operation's name, or null for a message of the protocol itself.</param>
    /// <param name="bytes">Its size.</param>
    /// <param name="arrive">Must not throw. It is never called once the bot has ended.</param>
    public void Pass(MessageKind kind, string? name, long bytes, Action<long> arrive) => Pass(kind, name, bytes, Exposure.Full, arrive);

    internal void Pass(MessageKind kind, string? name, long bytes, Exposure exposure, Action<long> arrive)
    {
        lock (_passages)
        {
            var now = _network.Bot.Time.GetTimestamp();
            var (due, hold) = _network.Plan(kind, name, bytes, exposure, now);
            _passages.Enqueue(new Passage(now, due, hold, arrive));
            if (_moving)
            {
                return;
            }

            _moving = true;
        }

        _ = Move();
    }

    private async Task Move()
    {
        var waited = false;
        while (Next() is { } passage)
        {
            var way = Travel(passage);
            waited |= !way.IsCompleted || passage.Due > passage.EnteredAt;
            await way.ConfigureAwait(false);
            if (!_network.Bot.HasEnded)
            {
                passage.Arrive(waited ? _network.Bot.Time.GetTimestamp() - passage.EnteredAt : 0);
            }
        }
    }

    private async Task Travel(Passage passage)
    {
        await _network.WaitUntil(passage.Due, CancellationToken.None).ConfigureAwait(false);
        await (passage.Hold?.Keep() ?? Task.CompletedTask).ConfigureAwait(false);
        await _network.Reachable.ConfigureAwait(false);
    }

    private Passage? Next()
    {
        lock (_passages)
        {
            _moving = _passages.TryDequeue(out var next);
            return next;
        }
    }

    private sealed record Passage(long EnteredAt, long Due, NetworkHold? Hold, Action<long> Arrive);
}
