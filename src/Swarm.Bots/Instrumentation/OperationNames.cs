using System.Collections.Concurrent;
using Swarm.Abstractions;

namespace Swarm.Bots.Instrumentation;

/// <summary>Keeps one <see cref="Operation"/> for each text that a library's calls or pushes, or waits, are named by.</summary>
internal sealed class OperationNames
{
    // A text with an id in it would otherwise fill the memory.
    private const int MaxCached = 1024;

    private readonly ConcurrentDictionary<string, Operation> _operations = new(StringComparer.Ordinal);
    private readonly Func<string, Operation> _create;
    private int _cached;

    private OperationNames(Func<string, Operation> create) => _create = create;

    public static OperationNames Calls { get; } = new(static name => Named(OperationKind.Call, name));

    public static OperationNames Pushes { get; } = new(static name => Named(OperationKind.Push, name));

    /// <summary>Names waits after their source text, such as <c>GroupUpdate(IsInvite)</c>.</summary>
    public static OperationNames ForWaits(string prefix) => new(description =>
    {
        var oneLine = string.Join(' ', description.Split((char[]?)null, StringSplitOptions.RemoveEmptyEntries));
        return Named(OperationKind.Wait, $"{prefix}({(oneLine.StartsWith("() => ", StringComparison.Ordinal) ? oneLine[6..] : oneLine)})");
    });

    public Operation Get(string name)
    {
        ArgumentNullException.ThrowIfNull(name);
        if (!_operations.TryGetValue(name, out var operation))
        {
            operation = _create(name);

            // The source text of a wait's condition may well be longer than the name that is made of it.
            if (_cached < MaxCached && name.Length <= 10 * Operation.MaxNameLength && _operations.TryAdd(name, operation))
            {
                Interlocked.Increment(ref _cached);
            }
        }

        return operation;
    }

    private static Operation Named(OperationKind kind, string name)
    {
        ArgumentException.ThrowIfNullOrWhiteSpace(name);
        return new Operation(kind, name);
    }
}
