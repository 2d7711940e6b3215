using Swarm.Abstractions;

namespace Swarm.Transport.Messages;

/// <summary>Hands a connection's messages to its subscription, in the inbox, and keeps the first ones until there is one.</summary>
internal sealed class MessageSubscriber<T>(BotWire bot)
{
    // A bot that never listens must not hold on to a whole match.
    private const int MaxKeptBytes = 1 << 20;
    private const int BytesPerMessage = 256;

    private Queue<(Operation Row, T Message, int Bytes, long ArrivedAt)>? _kept;
    private long _keptBytes;
    private bool _hasEnded;

    /// <summary>Set from any thread. What was kept follows in the next turn, so that the setter can add handlers and waits first.</summary>
    public IPushReceiver<T>? Receiver
    {
        get;
        set
        {
            field = value;
            bot.Post(CatchUp);
        }
    }

    public void Deliver(Operation row, T message, int bytes, long arrivedAt, bool isWorthKeeping)
    {
        if (Receiver is not null)
        {
            HandOverKept();
            Receiver?.Receive(row, message, bytes, arrivedAt);
        }
        else if (isWorthKeeping && _keptBytes < MaxKeptBytes)
        {
            _keptBytes += bytes + BytesPerMessage;
            (_kept ??= new()).Enqueue((row, message, bytes, arrivedAt));
        }
    }

    public void End()
    {
        _hasEnded = true;
        CatchUp();
    }

    private void CatchUp()
    {
        HandOverKept();
        if (_hasEnded)
        {
            Receiver?.Complete();
        }
    }

    private void HandOverKept()
    {
        while (_kept is not null && Receiver is { } receiver && _kept.TryDequeue(out var kept))
        {
            receiver.Receive(kept.Row, kept.Message, kept.Bytes, kept.ArrivedAt);
        }
    }
}
