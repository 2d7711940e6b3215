namespace Swarm.Transport.Buffers;

/// <summary>The receiver's half of one stream's flow control. One thread at a time may admit, and one may consume.</summary>
internal struct ReceiveWindow
{
    private long _outstanding;
    private int _consumed;

    /// <summary>Counts a message in. False if the sender had <paramref name="limit"/> bytes or more outstanding already.</summary>
    public bool Admit(int payloadBytes, int limit)
    {
        var cost = SendWindow.CostOf(payloadBytes);
        return Interlocked.Add(ref _outstanding, cost) - cost < limit;
    }

    /// <summary>Counts a message out. Returns the credit to send, which is 0 until half a window has been read.</summary>
    public int Consume(int payloadBytes)
    {
        _consumed += SendWindow.CostOf(payloadBytes);
        if (_consumed < SendWindow.InitialBytes / 2)
        {
            return 0;
        }

        var credit = _consumed;
        _consumed = 0;
        Interlocked.Add(ref _outstanding, -credit);
        return credit;
    }
}
