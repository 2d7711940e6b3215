using Swarm.Abstractions;

namespace Swarm.Core.Blackboard;

/// <summary>Draws rows for one instance, and knows its leases. Every agent reads the file itself; only indexes cross the store.</summary>
internal sealed class InstanceFeeds(RunBlackboard run, IInstanceContext instance, DrawLog draws)
{
    private readonly List<(ReturnRow Lease, bool InIteration)> _leases = [];

    public async Task<T> NextRow<T>(Feed<T> feed)
        where T : class
    {
        var iteration = instance.Iteration;
        var pick = feed.Mode == FeedMode.Random ? instance.Random.NextInt64() : 0;
        var rows = await RowsOf(feed);
        var source = $"feed {feed.Mode} {rows.Name}";
        var row = (int)(draws.Replay(source) ?? await Draw(feed.Path, new DrawRow(source, feed.Mode, rows.Count, pick), iteration));
        if (row >= rows.Count)
        {
            throw new FeedException(
                feed.Path, $"has {rows.Count} rows, but the run that is repeated drew row {row + 1}. Restore the file.");
        }

        draws.Add(source, row);
        instance.Observer.OnNote(null, NoteKind.Blackboard, $"row {row + 1} of {rows.Name}");
        return rows.Get<T>(row);
    }

    /// <summary>Returns the iteration's leases, or all. Says whether there were any.</summary>
    public bool ReturnLeases(bool iterationOnly)
    {
        lock (_leases)
        {
            foreach (var (lease, _) in _leases.Where(held => held.InIteration || !iterationOnly))
            {
                _ = run.Store.Send(lease);
            }

            return _leases.RemoveAll(held => held.InIteration || !iterationOnly) > 0;
        }
    }

    private async ValueTask<FeedRows> RowsOf<T>(Feed<T> feed)
        where T : class
    {
        var rows = run.RowsOf(feed);
        if (!rows.IsCompleted)
        {
            var since = instance.Time.GetTimestamp();
            await rows;
            instance.WaitedForFeed(feed.Path, since);
        }

        return await rows;
    }

    private async Task<long> Draw(string path, DrawRow draw, long iteration)
    {
        var reply = await run.Ask(draw);
        if (reply.Refusal is { } refusal)
        {
            throw new FeedException(path, refusal) { IsFinal = draw.Mode != FeedMode.Leased };
        }

        if (draw.Mode == FeedMode.Leased)
        {
            lock (_leases)
            {
                _leases.Add((new ReturnRow(draw.Feed, (int)reply.Number), iteration >= 0));
            }
        }

        return reply.Number;
    }
}
