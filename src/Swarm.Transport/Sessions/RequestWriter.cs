using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Transport.Buffers;

namespace Swarm.Transport.Sessions;

/// <summary>Streams a call's requests, each a send. A write completes when the server has room for the next.</summary>
/// <param name="call">The call.</param>
/// <param name="marshaller">For its requests.</param>
/// <param name="opened">Completes when the call has left, which no request may overtake.</param>
internal sealed class RequestWriter<TRequest>(ClientCall call, Marshaller<TRequest> marshaller, Task opened) : IClientStreamWriter<TRequest>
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

        return _lastWrite = opened.IsCompleted ? Write(message, cancellationToken) : WriteOnceOpened(message, cancellationToken);
    }

    public async Task CompleteAsync()
    {
        var isFirst = !_completed;
        _completed = true;
        if (!opened.IsCompleted)
        {
            await Task.WhenAll(opened, _lastWrite)
                .ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing | ConfigureAwaitOptions.ContinueOnCapturedContext);
        }

        if (isFirst && !call.HasEnded)
        {
            call.Send(CallStep.EndOfRequests);
        }
    }

    private async Task WriteOnceOpened(TRequest message, CancellationToken cancellationToken)
    {
        using (call.AbandonOn(cancellationToken))
        {
            await opened;
        }

        await (call.Error is { } error ? Task.FromException(error) : Write(message, cancellationToken));
    }

    private Task Write(TRequest message, CancellationToken cancellationToken)
    {
        var payload = Payloads.Serialize(marshaller, message);
        var row = call.RowOfWrite(message!);
        var start = call.Bot.BeginSend(row, message, payload.Length);
        var room = call.Window!.Spend(payload.Length);
        call.Send(message!, payload.Written, WriteOptions);
        payload.Return();
        if (!room.IsCompleted)
        {
            return WaitFor(room, row, start, cancellationToken);
        }

        Report(row, start);
        return room;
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
