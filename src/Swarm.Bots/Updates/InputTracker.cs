using Swarm.Bots.Updates;

namespace Swarm;

/// <summary>Times a bot's inputs until updates show them, until the bot ends or this is disposed. <c>TrackInputs</c> makes it.</summary>
public sealed class InputTracker : IUpdateTracker, IDisposable
{
    private const int MaxPending = 4096;

    private readonly Queue<(long Number, long SentAt)> _pending = new();
    private readonly UpdateFeed _feed;
    private long _longestDelay;
    private bool _isBetweenStreams;

    internal InputTracker(UpdateFeed feed) => _feed = feed;

    /// <summary>Starts an input's clock. Call it just before sending the input, with numbers that rise.</summary>
    public void Sent(long number)
    {
        var now = _feed.Bot.Time.GetTimestamp();
        lock (_pending)
        {
            if (_pending.Count == MaxPending)
            {
                Record(_pending.Dequeue().SentAt, now);
            }

            if (!_isBetweenStreams)
            {
                _pending.Enqueue((number, now));
            }
        }
    }

    /// <summary>Tracks no more.</summary>
    public void Dispose() => _feed.Dispose();

    void IUpdateTracker.OnUpdate(long number, long arrivedAt, int bytes)
    {
        lock (_pending)
        {
            _isBetweenStreams = false;

            // Every input that the update covers is timed, so a stall weighs as many samples as it held up.
            while (_pending.TryPeek(out var input) && input.SentAt <= arrivedAt && _feed.Range.Distance(number, input.Number) >= 0)
            {
                _longestDelay = Math.Max(_longestDelay, arrivedAt - input.SentAt);
                Record(_pending.Dequeue().SentAt, arrivedAt);
            }
        }
    }

    void IUpdateTracker.OnStreamEnded()
    {
        var now = _feed.Bot.Time.GetTimestamp();
        lock (_pending)
        {
            // Inputs that were never shown stay in the figures, unless they were only the last ones on their way.
            if (_pending.TryPeek(out var oldest) && now - oldest.SentAt > _longestDelay)
            {
                foreach (var (_, sentAt) in _pending)
                {
                    Record(sentAt, now);
                }
            }

            _pending.Clear();
            (_longestDelay, _isBetweenStreams) = (0, true);
        }
    }

    private void Record(long sentAt, long end)
    {
        if (_feed.Rows is { } rows)
        {
            _feed.Bot.Observer.OnTimed(rows.InputDelay, sentAt, end);
        }
    }
}
