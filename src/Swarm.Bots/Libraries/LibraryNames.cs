using System.Collections.Concurrent;
using Swarm.Abstractions;

namespace Swarm.Bots.Libraries;

/// <summary>Keeps one <see cref="Operation"/> for each name that a library's calls or pushes are given.</summary>
internal sealed class LibraryNames(OperationKind kind)
{
    // A name with an id in it would otherwise fill the memory.
    private const int MaxCached = 1024;

    private readonly ConcurrentDictionary<string, Operation> _operations = new(StringComparer.Ordinal);
    private int _cached;

    public static LibraryNames Calls { get; } = new(OperationKind.Call);

    public static LibraryNames Pushes { get; } = new(OperationKind.Push);

    public Operation Get(string name)
    {
        ArgumentException.ThrowIfNullOrWhiteSpace(name);
        if (!_operations.TryGetValue(name, out var operation))
        {
            operation = new Operation(kind, name);
            if (_cached < MaxCached && name.Length <= Operation.MaxNameLength && _operations.TryAdd(name, operation))
            {
                Interlocked.Increment(ref _cached);
            }
        }

        return operation;
    }
}
