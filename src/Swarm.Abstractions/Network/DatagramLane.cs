namespace Swarm.Abstractions;

/// <summary>
/// One direction of one datagram socket through a faulty network. A datagram goes through <see cref="Disturb"/>, and each copy that
/// comes out goes through <see cref="Delay"/>. They are two steps so that a datagram need not be read, and named, unless it survives.
/// </summary>
public sealed class DatagramLane
{
    // On a quiet line, nothing may come to overtake a datagram that was held back.
    private static readonly TimeSpan LongestHoldBack = TimeSpan.FromMilliseconds(100);

    private readonly Lock _gate = new();
    private readonly BotNetwork _network;
    private readonly SeededRandom _random;
    private bool _lostLast;
    private HeldBack? _heldBack;

    internal DatagramLane(BotNetwork network, ulong seed) =>
        (_network, _random, Delay) = (network, new SeededRandom(seed), new FaultLane(network, carriesDatagrams: true));

    /// <summary>Adds latency, jitter, bandwidth and holds. It discards what a black hole swallows or a full line has no room for.</summary>
    public FaultLane Delay { get; }

    /// <summary>Loses, duplicates or reorders one datagram. The bot's seed and the datagram's place in this lane decide.</summary>
    /// <param name="arrive">Called never, once or twice: inline, or later if it is to be overtaken. It must not throw.</param>
    public void Disturb(Action arrive)
    {
        HeldBack? overtaken;
        bool isDuplicated;
        lock (_gate)
        {
            // Always three draws, so that adding one fault does not move the others to different datagrams.
            _lostLast = _random.NextDouble() < ChanceOfLoss();
            isDuplicated = _random.NextDouble() < _network.Duplicates;

            // The datagram that overtakes is never held back itself, so the others are picked more often to make up the share.
            var isReordered = _random.NextDouble() < _network.Reordering / (1 - _network.Reordering);
            if (_lostLast || _network.SwallowsDatagrams)
            {
                return;
            }

            if (isReordered && _heldBack is null)
            {
                _ = LetGoLater(_heldBack = new HeldBack(arrive, isDuplicated));
                return;
            }

            (overtaken, _heldBack) = (_heldBack, null);
        }

        Deliver(arrive, isDuplicated);
        if (overtaken is not null)
        {
            Deliver(overtaken.Arrive, overtaken.IsDuplicated);
        }
    }

    private static void Deliver(Action arrive, bool isDuplicated)
    {
        arrive();
        if (isDuplicated)
        {
            arrive();
        }
    }

    // A chain of two states: a burst ends after LossBurst datagrams on average, and begins as often as makes Loss the share of all.
    private double ChanceOfLoss()
    {
        var loss = _network.Loss;
        var endsBurst = 1 / _network.LossBurst;
        return loss is 0 or 1 || endsBurst >= 1 - loss ? loss
            : _lostLast ? 1 - endsBurst
            : endsBurst * loss / (1 - loss);
    }

    private async Task LetGoLater(HeldBack datagram)
    {
        await Task.Delay(LongestHoldBack, _network.Bot.Time).ConfigureAwait(ConfigureAwaitOptions.ForceYielding);
        lock (_gate)
        {
            if (!ReferenceEquals(_heldBack, datagram))
            {
                return;
            }

            _heldBack = null;
        }

        Deliver(datagram.Arrive, datagram.IsDuplicated);
    }

    private sealed record HeldBack(Action Arrive, bool IsDuplicated);
}
