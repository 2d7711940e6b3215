using System.Collections.Concurrent;
using Swarm.Abstractions;

namespace Swarm.Bots.Waits;

/// <summary>Names waits after their source text, such as <c>GroupUpdate(IsInvite)</c>.</summary>
internal sealed class WaitNames(string prefix)
{
    // Source text is finite, but a description can be passed by hand.
    private const int MaxCached = 1024;

    private readonly ConcurrentDictionary<string, Operation> _operations = new();

    public Operation Get(string description)
    {
        if (!_operations.TryGetValue(description, out var operation))
        {
            var oneLine = string.Join(' ', description.Split((char[]?)null, StringSplitOptions.RemoveEmptyEntries));
            operation = new Operation(
                OperationKind.Wait,
                $"{prefix}({(oneLine.StartsWith("() => ", StringComparison.Ordinal) ? oneLine[6..] : oneLine)})");
            if (_operations.Count < MaxCached)
            {
                _operations.TryAdd(description, operation);
            }
        }

        return operation;
    }
}
