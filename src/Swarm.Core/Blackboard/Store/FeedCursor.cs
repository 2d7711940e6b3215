using Swarm.Results;

namespace Swarm.Core.Blackboard;

/// <summary>Deals out the row indexes of one feed. A shard owns every n-th row.</summary>
internal sealed class FeedCursor(int rows, Shard shard)
{
    private readonly int _owned = (rows - shard.Index + shard.Count - 1) / shard.Count;
    private readonly Queue<int> _returned = new();
    private long _drawn;

    public StoreReply Draw(DrawRow draw)
    {
        if (draw.Rows != rows)
        {
            return StoreReply.Refuse($"has {draw.Rows} rows on this agent and {rows} on another. Give all agents the same file.");
        }

        long? position = draw.Mode switch
        {
            _ when _owned == 0 => null,
            FeedMode.Random => draw.Pick % _owned,
            FeedMode.Circular => _drawn++ % _owned,
            _ => _drawn < _owned ? _drawn++ : null,
        };
        if (position is not null)
        {
            return new StoreReply(StoreStatus.Done, (position.Value * shard.Count) + shard.Index);
        }

        var which = shard.Count == 1 ? $"all {rows} rows" : $"this shard's {_owned} of {rows} rows";
        return _returned.TryDequeue(out var row) ? new StoreReply(StoreStatus.Done, row)
            : StoreReply.Refuse(draw.Mode == FeedMode.Leased
                ? $"has run out: {which} are leased. Add rows, or run fewer instances at once."
                : $"has run out: {which} are used. Add rows, or reuse them with FeedMode.Leased or FeedMode.Circular.");
    }

    public void Return(int row) => _returned.Enqueue(row);
}
