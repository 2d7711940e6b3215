using System.Threading.Channels;
using Swarm.Transport.Buffers;

namespace Swarm.Transport.AspNetCore.Calls;

/// <summary>The streamed requests that a handler has not read yet. The call's window bounds them.</summary>
internal sealed class RequestQueue(ResponseFrames responses)
{
    private readonly Channel<byte[]> _payloads = Channel.CreateUnbounded<byte[]>();
    private ReceiveWindow _window;

    /// <summary>Ends, with or without an error, when no more can come and the handler has read the last.</summary>
    public Task AllRead => _payloads.Reader.Completion;

    /// <summary>False if the client has sent beyond its window.</summary>
    public bool TryAdd(ReadOnlyMemory<byte> payload)
    {
        if (!_window.Admit(payload.Length, SendWindow.InitialBytes))
        {
            return false;
        }

        _payloads.Writer.TryWrite(payload.ToArray());
        return true;
    }

    public void Complete() => _payloads.Writer.TryComplete();

    public void Cancel() => _payloads.Writer.TryComplete(new OperationCanceledException("The call was cancelled."));

    /// <summary>Null after the last request.</summary>
    public async ValueTask<byte[]?> Next(CancellationToken cancellation)
    {
        if (!await _payloads.Reader.WaitToReadAsync(cancellation) || !_payloads.Reader.TryRead(out var payload))
        {
            return null;
        }

        if (_window.Consume(payload.Length) is > 0 and var credit)
        {
            responses.Send(credit: credit);
        }

        return payload;
    }
}
