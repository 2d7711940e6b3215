namespace Swarm.Cluster.Protocol;

/// <summary>Items that are kept until their reader has confirmed them, so that an answer which was lost can be given again.</summary>
internal sealed class NumberedLog<T>
{
    private const int MessageLength = 1024 * 1024;
    private const int Overhead = 200;

    private readonly Queue<T> _items = new();

    /// <summary>The number of the oldest item that is still kept.</summary>
    public long First { get; private set; }

    public int Count => _items.Count;

    /// <summary>The number that the next item will get.</summary>
    public long Next => First + Count;

    public void Add(T item) => _items.Enqueue(item);

    public void Confirm(long received)
    {
        while (First < received && _items.TryDequeue(out _))
        {
            First++;
        }
    }

    /// <summary>The oldest items, as many as suit one message. <paramref name="lengthOf"/> counts the characters of text in one.</summary>
    public T[] Read(Func<T, long> lengthOf)
    {
        var length = 0L;
        return [.. _items.TakeWhile((item, index) => (length += Overhead + lengthOf(item)) <= MessageLength || index == 0)];
    }
}
