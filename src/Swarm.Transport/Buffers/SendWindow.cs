namespace Swarm.Transport.Buffers;

/// <summary>The sender's half of one stream's flow control: it may send a message while the window is above zero.</summary>
internal sealed class SendWindow
{
    /// <summary>What each direction of a call starts with.</summary>
    public const int InitialBytes = 256 << 10;

    // Without it, any number of empty messages would fit in a window.
    private const int BytesPerMessage = 32;

    private readonly Lock _gate = new();
    private long _bytes = InitialBytes;
    private TaskCompletionSource? _blocked;

    public static int CostOf(int payloadBytes) => payloadBytes + BytesPerMessage;

    /// <summary>Pays for a message that was sent. Completes when the next one may follow.</summary>
    public Task Spend(int payloadBytes)
    {
        lock (_gate)
        {
            _bytes -= CostOf(payloadBytes);
            return _bytes > 0 ? Task.CompletedTask : (_blocked ??= new(TaskCreationOptions.RunContinuationsAsynchronously)).Task;
        }
    }

    public void Grant(long bytes)
    {
        lock (_gate)
        {
            _bytes = Math.Min(_bytes + bytes, long.MaxValue / 2);
            if (_bytes > 0)
            {
                _blocked?.SetResult();
                _blocked = null;
            }
        }
    }

    /// <summary>The call has ended, so nothing waits any more.</summary>
    public void Open() => Grant(long.MaxValue / 4);
}
