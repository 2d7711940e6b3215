using System.Collections.Concurrent;
using System.Reflection;
using Swarm.Agent.Catalog;
using Swarm.Agent.Planning;
using Swarm.Agent.Warming.Compiling;
using Swarm.Core.Timing;
using Swarm.Results;

namespace Swarm.Agent.Warming;

/// <summary>
/// Keeps the compiling of code out of a run's first samples. The user's code is compiled and never called. Swarm's own, and the runtime's
/// under it, is rehearsed against a responder in this process. Each part is done once for a process, on a thread of its own.
/// </summary>
internal static class CleanStart
{
    // A part that fails or hangs only leaves its code cold, and a verdict knows what to make of that.
    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(10);

    private static readonly Lazy<Task> Engine = new(() => Start(Rehearsal.OfEngine));
    private static readonly Lazy<Task> Snapshots = new(() => Start(Rehearsal.OfSnapshots));
    private static readonly ConcurrentDictionary<WirePath, Lazy<Task>> Paths = new();
    private static readonly ConcurrentDictionary<Type, Lazy<Task<IReadOnlyCollection<MethodBase>?>>> Scenarios = new();

    /// <summary>Starts what needs no target, so that it overlaps with the start of a local backend.</summary>
    public static void Begin(PreparedRun run)
    {
        if (IsNeeded(run))
        {
            _ = Engine.Value;
            _ = Compile(run);
        }
    }

    /// <summary>Blocks until the code of this process's part in the run is warm.</summary>
    public static void Complete(PreparedRun run, Shard shard)
    {
        if (!IsNeeded(run))
        {
            return;
        }

        var (engine, snapshots, compiling) = (Engine.Value, shard.Count > 1 ? Snapshots.Value : Task.CompletedTask, Compile(run));
        var called = Task.WaitAll(compiling, Patience) ? compiling.SelectMany(scenario => scenario.Result ?? []) : [];
        var paths = WirePath.Of(run.Transport, [.. called])
            .Select(path => Paths.GetOrAdd(path, _ => new(() => Start(() => Rehearsal.Of(path)))).Value);
        Task.WaitAll([engine, snapshots, .. paths], Patience);
    }

    // Compiling takes no time on a clock that a test moves.
    private static bool IsNeeded(PreparedRun run) => run.Time == TimeProvider.System;

    private static Task<IReadOnlyCollection<MethodBase>?>[] Compile(PreparedRun run)
    {
        var (catalog, transport) = (new ScenarioCatalog(run.App.ScenarioTypes), run.Transport);
        Type[] interceptors = [.. transport.Interceptors.Select(interceptor => interceptor.GetType())];
        MethodBase[] callbacks =
            [.. transport.Carriers.Values.Select(open => open.Method).Append(transport.Codec?.Method).OfType<MethodBase>()];
        return
        [
            .. run.Request.Plan.Scenarios.Select(plan => Scenarios.GetOrAdd(
                catalog.Get(plan.Name).Played,
                type => new(() => Start(() => Precompiler.Compile([type, .. interceptors], callbacks)))).Value),
        ];
    }

    private static Task<T?> Start<T>(Func<T> part)
        where T : class
    {
        // Nothing of the caller's, such as a current span, may flow into it.
        using var detached = ExecutionContext.SuppressFlow();
        return DedicatedThread.Run(() =>
        {
            try
            {
                return part();
            }
            catch (Exception)
            {
                return null;
            }
        });
    }
}
