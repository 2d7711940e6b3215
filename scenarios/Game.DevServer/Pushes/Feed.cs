using System.Collections.Concurrent;
using System.Threading.Channels;

namespace Game.DevServer.Pushes;

/// <summary>Carries one kind of push from the grains to the players' open streams. A push to an offline player goes nowhere.</summary>
internal sealed class Feed<TUpdate>
{
    private static readonly BoundedChannelOptions Outbox = new(Limits.UnsentPushes) { SingleReader = true };

    private readonly ConcurrentDictionary<long, Channel<TUpdate>> _outboxes = [];

    public bool IsSubscribed(long player) => _outboxes.ContainsKey(player);

    public void Push(long player, TUpdate update)
    {
        if (_outboxes.TryGetValue(player, out var outbox) && !outbox.Writer.TryWrite(update))
        {
            // Skipping a push would leave the client's state wrong for good. A new subscription starts from a snapshot.
            End(outbox, StatusCode.ResourceExhausted, $"The client fell {Limits.UnsentPushes} pushes behind. Subscribe again.");
        }
    }

    public void Push(IEnumerable<long> players, TUpdate update)
    {
        foreach (var player in players)
        {
            Push(player, update);
        }
    }

    /// <summary>
    /// Streams a player's pushes until the call ends. <paramref name="opened"/> runs once pushes can no longer be missed, and sends the
    /// snapshot. By the time <paramref name="closed"/> runs, the player may have subscribed again: ask <see cref="IsSubscribed"/>.
    /// </summary>
    public async Task Serve(long player, IServerStreamWriter<TUpdate> stream, ServerCallContext call, Func<Task> opened, Func<Task> closed)
    {
        var outbox = Channel.CreateBounded<TUpdate>(Outbox);
        if (_outboxes.TryRemove(player, out var older))
        {
            End(older, StatusCode.Aborted, "The player has subscribed again elsewhere.");
        }

        _outboxes[player] = outbox;
        try
        {
            // Closing the outbox ends the loop without the exception that cancelling its wait would cost.
            using var ending = call.CancellationToken.Register(() => outbox.Writer.TryComplete());
            await opened();
            await call.WriteResponseHeadersAsync([]);
            while (await outbox.Reader.WaitToReadAsync())
            {
                while (outbox.Reader.TryRead(out var update) && !call.CancellationToken.IsCancellationRequested)
                {
                    await stream.WriteAsync(update);
                }
            }
        }
        finally
        {
            _outboxes.TryRemove(KeyValuePair.Create(player, outbox));
            await closed();
        }
    }

    private static void End(Channel<TUpdate> outbox, StatusCode code, string reason) =>
        outbox.Writer.TryComplete(new RefusedException(code, reason));
}
