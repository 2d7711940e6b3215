using System.Numerics;
using System.Runtime.CompilerServices;
using Swarm.Abstractions;

namespace Swarm.Bots.Updates;

/// <summary>Hands the numbered pushes of a subscription to one tracker, and knows the rows that they are counted in.</summary>
internal abstract class UpdateFeed(BotContext bot, NumberRange range) : IDisposable
{
    public BotContext Bot => bot;

    public NumberRange Range => range;

    /// <summary>Those of the latest update; null until a transport has counted one.</summary>
    public UpdateRows? Rows { get; protected set; }

    /// <summary>Ends the tracker's stream, and feeds it no more.</summary>
    public abstract void Dispose();
}

/// <inheritdoc/>
internal sealed class UpdateFeed<T, TNumber>(StreamSubscription<T> subscription, Func<T, TNumber?> read)
    : UpdateFeed(subscription.Runtime.Context, new NumberRange(8 * Unsafe.SizeOf<TNumber>())), IObserver<ObservedEvent<T>>, IWorkingSet
    where TNumber : struct, IBinaryInteger<TNumber>
{
    private IUpdateTracker? _tracker;
    private IDisposable? _observing;

    public IEnumerable<object?> Parts => [this, read, read.Target, _tracker];

    public TTracker Start<TTracker>(TTracker tracker)
        where TTracker : IUpdateTracker
    {
        _tracker = tracker;
        subscription.StreamEnded += OnCompleted;
        _observing = subscription.Subscribe(this);
        return tracker;
    }

    public void OnNext(ObservedEvent<T> value)
    {
        if (read(value.Message) is not { } number)
        {
            return;
        }

        // A transport counts a push just before it delivers it, unless the push had to wait for its reader.
        if (Bot.LastPush is ({ } push, var arrivedAt) && arrivedAt == value.Timestamp && push != Rows?.Push)
        {
            Rows = UpdateRows.Of(push);
        }

        _tracker?.OnUpdate(long.CreateTruncating(number), value.Timestamp, value.Bytes);
    }

    public void OnCompleted() => _tracker?.OnStreamEnded();

    public void OnError(Exception error) => OnCompleted();

    public override void Dispose()
    {
        _observing?.Dispose();
        subscription.StreamEnded -= OnCompleted;
        OnCompleted();
    }
}
