using System.Diagnostics.CodeAnalysis;

namespace Swarm.Threading;

/// <summary>
/// A queue that keeps its oldest item in its owner. Most of a bot's queues hold one item at a time, and with thousands of bots each further
/// object on a message's way is a miss in the core's cache. Not thread-safe.
/// </summary>
internal struct SlimQueue<T>
{
    private T? _oldest;
    private Queue<T>? _others;
    private int _count;

    public void Enqueue(in T item)
    {
        if (_count == 0)
        {
            _oldest = item;
        }
        else
        {
            (_others ??= new()).Enqueue(item);
        }

        _count++;
    }

    public bool TryDequeue([MaybeNullWhen(false)] out T item)
    {
        item = _oldest!;
        if (_count == 0)
        {
            return false;
        }

        _oldest = --_count == 0 ? default : _others!.Dequeue();
        return true;
    }
}
