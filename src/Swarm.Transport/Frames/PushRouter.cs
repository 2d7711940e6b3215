using Swarm.Abstractions;
using Swarm.Transport.Sessions;

namespace Swarm.Transport.Frames;

/// <summary>
/// Hands the pushes that name a method, and no call, to the open streams of that method. A server may speak before the bot has
/// subscribed, so what comes before a method's first stream on this connection is kept for it.
/// </summary>
internal sealed class PushRouter(BotWire bot)
{
    private const int MaxKeptPushes = 256;
    private const int MaxKeptBytes = 256 << 10;

    private readonly Lock _gate = new();

    // The newest stream of each method stays after its end, to show that the method has had one.
    private readonly List<ClientCall> _streams = [];
    private List<KeptPush>? _kept;
    private long _keptBytes;
    private bool _isClosed;

    public void Add(ClientCall stream)
    {
        lock (_gate)
        {
            _streams.RemoveAll(old => old.HasEnded && old.Method.FullName == stream.Method.FullName);
            _streams.Add(stream);
            foreach (var push in _kept?.FindAll(push => IsFor(push.Frame, stream)) ?? [])
            {
                _kept!.Remove(push);
                _keptBytes -= push.Bytes;
                stream.Receive(push.Frame, push.WireBytes, push.Bytes);
            }
        }
    }

    public void Route(in IncomingFrame push, int wireBytes, int bytes)
    {
        lock (_gate)
        {
            var (hasHadStream, isClaimed) = (false, false);
            foreach (var stream in _streams)
            {
                var isForIt = IsFor(push, stream);
                hasHadStream |= isForIt;
                if (isForIt && !stream.HasEnded)
                {
                    stream.Receive(push, wireBytes, bytes);
                    isClaimed = true;
                }
            }

            if (!isClaimed && (hasHadStream || !TryKeep(push, wireBytes, bytes)))
            {
                ReportUnclaimed(push, wireBytes);
            }
        }
    }

    /// <summary>Counts the pushes that were kept in vain.</summary>
    public void Close()
    {
        lock (_gate)
        {
            _kept?.ForEach(push => ReportUnclaimed(push.Frame, push.WireBytes));
            (_kept, _isClosed) = (null, true);
        }
    }

    private static ReadOnlySpan<char> MethodOf(in IncomingFrame push) => push.PushMethod.AsSpan().TrimStart('/');

    private static bool IsFor(in IncomingFrame push, ClientCall stream) => MethodOf(push).SequenceEqual(stream.Method.FullName.AsSpan(1));

    private bool TryKeep(in IncomingFrame push, int wireBytes, int bytes)
    {
        if (_isClosed || _kept?.Count >= MaxKeptPushes || _keptBytes >= MaxKeptBytes)
        {
            return false;
        }

        var copy = push.Payload is { } payload ? push with { Payload = payload.ToArray() } : push;
        (_kept ??= []).Add(new KeptPush(copy, wireBytes, bytes));
        _keptBytes += bytes;
        return true;
    }

    private void ReportUnclaimed(in IncomingFrame push, int wireBytes) => bot.ReportPush(
        new Operation(OperationKind.Push, $"{MethodOf(push)} (no subscriber)"), push.Message, wireBytes, bot.Time.GetTimestamp());

    private sealed class KeptPush(IncomingFrame frame, int wireBytes, int bytes)
    {
        public IncomingFrame Frame => frame;

        public int WireBytes => wireBytes;

        public int Bytes => bytes;
    }
}
