using Grpc.Core;
using Swarm.Transport.Buffers;

namespace Swarm.Transport.Sessions;

/// <summary>Streams a call's requests. A write completes when the server has room for the next.</summary>
internal sealed class RequestWriter<TRequest>(ClientCall call, Marshaller<TRequest> marshaller) : IClientStreamWriter<TRequest>
{
    private Task _lastWrite = Task.CompletedTask;
    private bool _completed;

    public WriteOptions? WriteOptions { get; set; }

    public Task WriteAsync(TRequest message) => WriteAsync(message, CancellationToken.None);

    public Task WriteAsync(TRequest message, CancellationToken cancellationToken)
    {
        ArgumentNullException.ThrowIfNull(message);
        if (cancellationToken.IsCancellationRequested)
        {
            call.AbandonOn(cancellationToken);
        }

        if (Obstacle() is { } obstacle)
        {
            return Task.FromException(obstacle);
        }

        call.Bot.RememberSecretsIn(message);
        var payload = Payloads.Serialize(marshaller, message);
        var room = call.Window!.Spend(payload.Length);
        call.Send(CallStep.Message, message, payload.Written);
        payload.Return();
        return _lastWrite = room.IsCompleted ? room : WaitFor(room, cancellationToken);
    }

    public Task CompleteAsync()
    {
        if (!_completed && !call.HasEnded)
        {
            call.Send(CallStep.EndOfRequests);
        }

        _completed = true;
        return Task.CompletedTask;
    }

    private Exception? Obstacle() =>
        _completed ? new InvalidOperationException($"The requests of {call.Operation.Name} have been completed.")
        : call.HasEnded ? call.Error ?? new InvalidOperationException($"The server has ended {call.Operation.Name}.")
        : !_lastWrite.IsCompleted ? new InvalidOperationException("The last write is still pending. Await each write before the next.")
        : null;

    private async Task WaitFor(Task room, CancellationToken cancellation)
    {
        using var link = call.AbandonOn(cancellation);
        await room.ConfigureAwait(false);
        if (call.Error is { } error)
        {
            throw error;
        }
    }
}
