using System.Numerics;
using Swarm.Bots.Updates;

namespace Swarm;

/// <summary>Measures what a player sees of a stream of updates. The figures are named after the push.</summary>
public static class TrackingExtensions
{
    /// <summary>
    /// Counts lost, duplicated and reordered updates, times the gaps between them, and measures the server's tick rate and the bytes a
    /// second of a bot. Each new stream of the subscription begins a new sequence.
    /// </summary>
    /// <param name="updates">The subscription.</param>
    /// <param name="number">
    /// Reads an update's number, or gives null for a push that has none. Numbers wrap around where their type does, so cast one that the
    /// protocol keeps in 16 bits to <see cref="ushort"/>.
    /// </param>
    /// <param name="step">How far the number rises from one update to the next, if the server does not send every tick.</param>
    public static SequenceTracker TrackSequence<T, TNumber>(this StreamSubscription<T> updates, Func<T, TNumber?> number, int step = 1)
        where TNumber : struct, IBinaryInteger<TNumber>
    {
        ArgumentNullException.ThrowIfNull(number);
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(step);
        var feed = new UpdateFeed<T, TNumber>(updates, number);
        return feed.Start(new SequenceTracker(feed, step));
    }

    /// <inheritdoc cref="TrackSequence{T, TNumber}(StreamSubscription{T}, Func{T, TNumber?}, int)"/>
    public static SequenceTracker TrackSequence<T, TNumber>(this StreamSubscription<T> updates, Func<T, TNumber> number, int step = 1)
        where TNumber : struct, IBinaryInteger<TNumber> => updates.TrackSequence(update => (TNumber?)number(update), step);

    /// <summary>Times each input, from <see cref="InputTracker.Sent"/> to the first update that shows it or a later one.</summary>
    /// <param name="updates">The subscription.</param>
    /// <param name="lastInput">Reads the number of the bot's newest input that an update shows, or gives null if it shows none.</param>
    public static InputTracker TrackInputs<T, TNumber>(this StreamSubscription<T> updates, Func<T, TNumber?> lastInput)
        where TNumber : struct, IBinaryInteger<TNumber>
    {
        ArgumentNullException.ThrowIfNull(lastInput);
        var feed = new UpdateFeed<T, TNumber>(updates, lastInput);
        return feed.Start(new InputTracker(feed));
    }

    /// <inheritdoc cref="TrackInputs{T, TNumber}(StreamSubscription{T}, Func{T, TNumber?})"/>
    public static InputTracker TrackInputs<T, TNumber>(this StreamSubscription<T> updates, Func<T, TNumber> lastInput)
        where TNumber : struct, IBinaryInteger<TNumber> => updates.TrackInputs(update => (TNumber?)lastInput(update));
}
