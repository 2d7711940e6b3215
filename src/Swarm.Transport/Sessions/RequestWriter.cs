using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Transport.Buffers;

namespace Swarm.Transport.Sessions;

/// <summary>Streams a call's requests, each a send. A write completes when the server has room for the next.</summary>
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

        var payload = Payloads.Serialize(marshaller, message);
        var row = call.RowOfWrite(message);
        var start = call.Bot.BeginSend(row, message, payload.Length);
        var room = call.Window!.Spend(payload.Length);
        call.Send(CallStep.Message, message, payload.Written);
        payload.Return();
        if (!room.IsCompleted)
        {
            return _lastWrite = WaitFor(room, row, start, cancellationToken);
        }

        Report(row, start);
        return _lastWrite = room;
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

    // The call counts the bytes once they are framed, and its own error is not counted again for a write that it cuts off.
    private void Report(Operation row, long start) =>
        call.Bot.ReportSend(row, start, 0, call.Error is null ? Ending.Ok : new Ending(EndingKind.CutOff, "Its call has ended"));

    private async Task WaitFor(Task room, Operation row, long start, CancellationToken cancellation)
    {
        using var link = call.AbandonOn(cancellation);
        await room.ConfigureAwait(false);
        Report(row, start);
        if (call.Error is { } error)
        {
            throw error;
        }
    }
}
