using System.Runtime.CompilerServices;
using Swarm.Transport.Errors;
using Swarm.Transport.Streams;

namespace Swarm.Transport.NativeGrpc;

/// <summary>
/// Reads along on an HTTP/2 connection, for what the handler keeps to itself: that the server's preface has come, that it has said
/// <c>GOAWAY</c>, and why the connection ended. It looks only at the length and type of each frame (RFC 9113, section 4.1).
/// </summary>
/// <param name="inner">The connection, inside any TLS.</param>
/// <param name="preface">Completed by the server's settings, or failed by whatever comes in their place. Null if nobody waits.</param>
internal sealed class Http2Watch(Stream inner, TaskCompletionSource? preface) : ForwardingStream(inner)
{
    public const string NotHttp2 = "the server does not speak HTTP/2. Check the scheme and the port";

    private const int LengthBytes = 3;
    private const int HeaderBytes = 9;
    private const byte Settings = 4;
    private const byte GoAway = 7;

    private int _headerBytesRead;
    private int _length;
    private int _payloadLeft;
    private volatile bool _isDisposed;

    public bool HasHadPreface { get; private set; }

    public bool HasHadGoAway { get; private set; }

    /// <summary>Null unless reading has ended before the handler closed the connection.</summary>
    public Exception? Failure { get; private set; }

    // Pooled, since there is a read that waits for every reply.
    [AsyncMethodBuilder(typeof(PoolingAsyncValueTaskMethodBuilder<>))]
    public override async ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default)
    {
        try
        {
            var read = await base.ReadAsync(buffer, cancellationToken).ConfigureAwait(false);
            if (read == 0 && !buffer.IsEmpty)
            {
                Failure = new ConnectionException(Causes.PeerClosed);
            }

            Inspect(buffer.Span[..read]);
            return read;
        }
        catch (Exception error) when (!_isDisposed)
        {
            Failure = error;
            throw;
        }
    }

    protected override void Dispose(bool disposing)
    {
        _isDisposed = true;
        if (preface is { Task.IsCompleted: false })
        {
            var cause = Failure is null ? Causes.PeerClosed : Causes.Of(Failure);
            preface.TrySetException(new ConnectionException($"{cause} before it spoke HTTP/2. Check the scheme and the port", Failure));
        }

        base.Dispose(disposing);
    }

    private void Inspect(ReadOnlySpan<byte> bytes)
    {
        while (bytes.Length > _payloadLeft)
        {
            var next = bytes[_payloadLeft];
            bytes = bytes[(_payloadLeft + 1)..];
            _payloadLeft = 0;
            switch (++_headerBytesRead)
            {
                case <= LengthBytes:
                    _length = (_length << 8) | next;
                    break;
                case LengthBytes + 1:
                    OnFrame(next);
                    break;
                case HeaderBytes:
                    (_payloadLeft, _length, _headerBytesRead) = (_length, 0, 0);
                    break;
            }
        }

        _payloadLeft -= bytes.Length;
    }

    private void OnFrame(byte type)
    {
        HasHadGoAway |= type == GoAway;
        if (HasHadPreface || preface is { Task.IsCompleted: true })
        {
            return;
        }

        HasHadPreface = type == Settings;
        _ = HasHadPreface ? preface?.TrySetResult() : preface?.TrySetException(new ConnectionException(NotHttp2));
    }
}
