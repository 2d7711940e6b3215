using Grpc.Core;
using Swarm.Transport.Buffers;

namespace Swarm.Transport.AspNetCore.Calls;

/// <summary>Streams a handler's messages. A write completes when the client has room for the next.</summary>
internal sealed class ReplyWriter<TResponse>(ServerCall call, Marshaller<TResponse> marshaller) : IServerStreamWriter<TResponse>
{
    private Task _room = Task.CompletedTask;

    public WriteOptions? WriteOptions { get; set; }

    public Task WriteAsync(TResponse message) => WriteAsync(message, CancellationToken.None);

    public async Task WriteAsync(TResponse message, CancellationToken cancellationToken)
    {
        ArgumentNullException.ThrowIfNull(message);
        cancellationToken.ThrowIfCancellationRequested();
        if (call.Responses.HasEnded && !call.IsReadingTheRest)
        {
            throw new OperationCanceledException($"The call of {call.Method} has ended.", call.CancellationToken);
        }

        if (!_room.IsCompleted)
        {
            throw new InvalidOperationException("The last write is still pending. Await each write before the next.");
        }

        var payload = Payloads.Serialize(marshaller, message);
        _room = call.ReplyWindow!.Spend(payload.Length);
        call.Responses.Send(payload: payload);
        await _room.WaitAsync(cancellationToken);
    }
}
