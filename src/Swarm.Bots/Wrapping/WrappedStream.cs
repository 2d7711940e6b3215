using System.Runtime.CompilerServices;
using System.Threading.Channels;
using Swarm.Bots.Instrumentation;
using Swarm.Bots.Libraries;

namespace Swarm.Bots.Wrapping;

/// <summary>One reading of a stream that a wrapped library has returned. Each item is a push, which its reader gets on delivery.</summary>
internal sealed class WrappedStream<T>(LibraryBridge bridge, string name)
{
    private const int MaxAhead = 1024;

    private readonly int _dropsBefore = bridge.Drops;

    public async IAsyncEnumerable<T> Read(IAsyncEnumerable<T> items, [EnumeratorCancellation] CancellationToken cancellation = default)
    {
        using var reading = CancellationTokenSource.CreateLinkedTokenSource(cancellation);
        var source = items.GetAsyncEnumerator(reading.Token);
        Channel<Item>? ahead = null;
        try
        {
            while (ahead is null && await MoveNext(source))
            {
                var item = new Item(bridge, name, source.Current);
                if (!bridge.Pushes.Take(item))
                {
                    // Waiting for each item's latency in turn would fall further behind with each.
                    _ = ReadAhead(source, (ahead = Channel.CreateBounded<Item>(MaxAhead)).Writer, reading.Token);
                }

                yield return await item.Delivered(cancellation);
            }

            await foreach (var item in ahead?.Reader.ReadAllAsync(cancellation) ?? AsyncEnumerable.Empty<Item>())
            {
                yield return await item.Delivered(cancellation);
            }
        }
        finally
        {
            await (ahead is null ? source.DisposeAsync().AsTask() : reading.CancelAsync());
        }
    }

    private async Task ReadAhead(IAsyncEnumerator<T> source, ChannelWriter<Item> ahead, CancellationToken cancellation)
    {
        try
        {
            await using (source)
            {
                while (await ahead.WaitToWriteAsync(cancellation) && await MoveNext(source) && !cancellation.IsCancellationRequested)
                {
                    var item = new Item(bridge, name, source.Current);
                    bridge.Pushes.Take(item);
                    ahead.TryWrite(item);
                }
            }

            ahead.Complete();
        }
        catch (Exception error)
        {
            ahead.Complete(error);
        }
    }

    private async ValueTask<bool> MoveNext(IAsyncEnumerator<T> source)
    {
        try
        {
            return await source.MoveNextAsync();
        }
        catch (Exception error) when (error is not OperationCanceledException && !IsEndExpected())
        {
            // A stream that breaks is a failed call, so that catching hides nothing. This throws the library's exception on.
            return await bridge.Call<bool>(OperationNames.Calls.Get(name), null, _ => Task.FromException(error), CancellationToken.None);
        }
    }

    private bool IsEndExpected() => bridge.Bot.IsEnding || bridge.Drops != _dropsBefore || bridge.AwaitedDrops > 0;

    private sealed class Item(LibraryBridge bridge, string name, T value)
        : LibraryPush(bridge.Pushes, OperationNames.Pushes.Get(name), 0)
    {
        private readonly TaskCompletionSource _delivered = new(TaskCreationOptions.RunContinuationsAsynchronously);

        public override object? Message => value;

        public override void Raise() => _delivered.SetResult();

        public async Task<T> Delivered(CancellationToken cancellation)
        {
            await Task.WhenAny(_delivered.Task, bridge.Pushes.Ended).WaitAsync(cancellation);
            return value;
        }
    }
}
