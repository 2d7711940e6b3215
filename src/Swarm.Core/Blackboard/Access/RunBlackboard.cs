using System.Collections.Concurrent;
using System.Runtime.CompilerServices;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Abstractions;
using Swarm.Results;

namespace Swarm.Core.Blackboard;

/// <summary>What the instances of one run on one agent share of the blackboard.</summary>
internal sealed class RunBlackboard(IBlackboardStore store, Shard shard, IServiceProvider services)
{
    public const int MaxNameLength = 1000;

    private const int MaxWaitNames = 1024;
    private static readonly TimeSpan MinPatience = TimeSpan.FromSeconds(2);

    private readonly BlackboardReplay? _replay = services.GetService<BlackboardReplay>();
    private readonly ConcurrentDictionary<string, Operation> _waits = new();
    private readonly ConcurrentDictionary<Operation, TimeSpan> _longestWaits = new();
    private readonly ConcurrentDictionary<IFeed, Task<FeedRows>> _feeds = new();
    private int _waitNames;
    private long _lastId;

    public IBlackboardStore Store => store;

    /// <summary>
    /// Whether the clock ends the run. Such a run cuts through groups as a matter of course; one that ends by a count of iterations has
    /// usually started every partner, and gives them their full time.
    /// </summary>
    public bool IsTimed { get; init; }

    /// <summary>Whether any instance has counted on others, through a role, a barrier or tickets.</summary>
    public bool HasMeetings { get; private set; }

    public static string CheckName(string name, [CallerArgumentExpression(nameof(name))] string? parameter = null)
    {
        ArgumentNullException.ThrowIfNull(name, parameter);
        return name.Length <= MaxNameLength ? name
            : throw new ArgumentException(
                $"\"{BoundedText.Cut(name, 40)}\" is longer than {MaxNameLength} characters. Shorten it.", parameter);
    }

    public DrawLog NewDrawLog(IInstanceContext instance) => new(instance, _replay, () => HasMeetings = true);

    public string NextId() => $"{shard.Index}-{Interlocked.Increment(ref _lastId)}";

    /// <summary>Sends a request that needs no waiting. It always yields, so that a loop that polls cannot starve its own bots.</summary>
    public async Task<StoreReply> Ask(StoreRequest request)
    {
        var reply = store.Send(request);
        if (reply.IsCompleted)
        {
            await Task.Yield();
        }

        return await reply;
    }

    /// <summary>The rows that this run deals, which stay the same even if their file changes.</summary>
    public Task<FeedRows> RowsOf(IFeed feed) => _feeds.GetOrAdd(feed, FeedCache.RowsOf);

    /// <summary>Raises a mark that all agents share, and gives it.</summary>
    public async Task<long> RaiseMark(string name, long value) => (await store.Send(new RaiseMark(name, value))).Number;

    public Operation WaitNamed(string name)
    {
        if (!_waits.TryGetValue(name, out var operation))
        {
            operation = new Operation(OperationKind.Wait, name);
            if (Volatile.Read(ref _waitNames) < MaxWaitNames && _waits.TryAdd(name, operation))
            {
                Interlocked.Increment(ref _waitNames);
                _longestWaits[operation] = TimeSpan.MinValue;
            }
        }

        return operation;
    }

    public void NoteMet(Operation wait, TimeSpan after)
    {
        if (_longestWaits.TryGetValue(wait, out var longest) && after > longest)
        {
            _longestWaits.TryUpdate(wait, after, longest);
        }
    }

    /// <summary>
    /// How long a partner may still be on its way once the run is ending, going by how long they have taken; null if unknown.
    /// </summary>
    public TimeSpan? PatienceFor(Operation wait) =>
        IsTimed && _longestWaits.TryGetValue(wait, out var longest) && longest >= TimeSpan.Zero ? MinPatience + longest : null;
}
