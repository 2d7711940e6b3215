using System.Threading.Channels;
using Swarm.Abstractions;
using Swarm.Transport.Buffers;
using Swarm.Transport.Streams;

namespace Swarm.Transport.Http;

/// <summary>
/// The messages of an endless body. They are read ahead of their reader, so that each has the time of its own arrival and a fault's latency
/// does not add up, but only as far as a stream's window.
/// </summary>
/// <param name="call">An accepted call, which this ends.</param>
/// <param name="nameOf">Gives a message's name as a push, or null if only its bytes are counted.</param>
internal sealed class BodyMessages<T>(HttpCall call, Func<T, string?> nameOf)
{
    private readonly Channel<Arrival> _arrived = Channel.CreateUnbounded<Arrival>(new() { SingleReader = true });
    private readonly SendWindow _window = new();
    private Arrival _current;
    private Operation? _lastPush;
    private FaultLane? _lane;

    public T Current => _current.Message;

    public int CurrentBytes => _current.WireBytes;

    public long CurrentArrivedAt => _current.At;

    /// <summary>False once the server has ended the body, or the bot has disconnected.</summary>
    public async Task<bool> MoveNext(CancellationToken cancellation)
    {
        using var link = call.AbandonOn(cancellation);

        // No ConfigureAwait: a push is counted on its reader's scheduler, just before its handlers run.
        if (!await _arrived.Reader.WaitToReadAsync(CancellationToken.None) || !_arrived.Reader.TryRead(out _current))
        {
            return call.Error is { } error && call.Ending?.Kind != EndingKind.Closed ? throw error : false;
        }

        _window.Grant(SendWindow.CostOf(_current.PlainBytes));
        if (_current.Push is { } push)
        {
            call.Bot.ReportPush(push, Current, CurrentBytes, CurrentArrivedAt, _current.Injected);
        }
        else
        {
            call.Bot.CountBytes(call.Operation, 0, CurrentBytes);
        }

        return true;
    }

    public async Task Pump(HttpContent body, string[] codings, Func<Stream, CancellationToken, IAsyncEnumerable<T>> split)
    {
        var cancellation = call.Cancellation;
        MeteredStream? wire = null;
        Exception? failure = null;
        try
        {
            wire = new MeteredStream(await body.ReadAsStreamAsync(cancellation).ConfigureAwait(false), int.MaxValue);
            var unpacked = await ContentCoding.Unpack(wire, codings, cancellation).ConfigureAwait(false);
            using var plain = new MeteredStream(unpacked, call.Runtime.Options.MaxFrameBytes);
            await foreach (var message in split(plain, cancellation).ConfigureAwait(false))
            {
                var arrival = new Arrival(message, PushOf(message), wire.Take(), plain.Take());
                var room = _window.Spend(arrival.PlainBytes);
                Pass(arrival);
                await room.WaitAsync(cancellation).ConfigureAwait(false);
            }
        }
        catch (Exception error)
        {
            failure = error;
        }

        // What belongs to no message, such as the comments that keep an event stream alive.
        call.Bot.CountBytes(call.Operation, 0, wire?.Take() ?? 0);
        body.Dispose();
        await DrainLane(cancellation).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        if (failure is null)
        {
            call.Abandon(Ending.Ok);
        }
        else
        {
            call.Fail(failure);
        }

        _arrived.Writer.TryComplete();
    }

    private Operation? PushOf(T message) => nameOf(message) is not { } name ? null
        : _lastPush?.Name == name ? _lastPush
        : _lastPush = new Operation(OperationKind.Push, name);

    private void Pass(Arrival arrival)
    {
        if ((_lane ??= call.Bot.Faults?.OpenLane()) is { } lane)
        {
            PassThrough(lane, arrival);
        }
        else
        {
            Arrive(arrival, 0);
        }
    }

    private void PassThrough(FaultLane lane, Arrival arrival) =>
        lane.Pass(MessageKind.Push, (arrival.Push ?? call.Operation).Name, arrival.WireBytes, injected => Arrive(arrival, injected));

    private void Arrive(Arrival arrival, long injected) =>
        _arrived.Writer.TryWrite(arrival with { At = call.Bot.Time.GetTimestamp(), Injected = injected });

    // The end travels behind the messages that a slow network still carries.
    private Task DrainLane(CancellationToken cancellation)
    {
        var drained = new TaskCompletionSource();
        _lane?.Pass(MessageKind.Reply, null, 0, _ => drained.SetResult());
        return _lane is null ? Task.CompletedTask : drained.Task.WaitAsync(cancellation);
    }

    private readonly record struct Arrival(T Message, Operation? Push, int WireBytes, int PlainBytes, long At = 0, long Injected = 0);
}
