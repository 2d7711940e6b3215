namespace Swarm.Cluster.Protocol;

/// <summary>Items that are kept until their reader has confirmed them, so that an answer which was lost can be given again.</summary>
internal sealed class NumberedLog<T>
{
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

    public T[] Read(int most) => [.. _items.Take(most)];
}
