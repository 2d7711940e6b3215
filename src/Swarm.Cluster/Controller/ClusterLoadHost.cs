using System.Text.Json;
using Swarm.Agent.Display;
using Swarm.Cluster.Connection;
using Swarm.Cluster.Protocol;
using Swarm.Core.Runs;
using Swarm.Core.Timing;
using Swarm.Results;

namespace Swarm.Cluster.Controller;

/// <summary>The agents of one run, as their controller drives them.</summary>
/// <param name="run">The run's coordinator, which has been opened.</param>
/// <param name="agents">The agents' names.</param>
/// <param name="report">Takes what agents have to say outside their snapshots.</param>
/// <param name="terminal">Hears of a loss at once, since the result comes only when the others have drained.</param>
/// <param name="cluster">What the run needed, disposed with it.</param>
internal sealed class ClusterLoadHost(
    IRunGrain run, IReadOnlyList<string> agents, Action<Notice> report, Terminal terminal, IDisposable cluster) : ILoadHost, IDisposable
{
    private readonly CancellationTokenSource _over = new();
    private readonly Dictionary<RunPhase, TaskCompletionSource> _phases =
        Enum.GetValues<RunPhase>().ToDictionary(phase => phase, _ => new TaskCompletionSource());

    private readonly List<LevelOrder> _levels = [];
    private Task _gathering = Task.CompletedTask;
    private Task _stopping = Task.CompletedTask;

    public IReadOnlyList<string> Agents => agents;

    public TimeSpan Lead => Timing.LeadFor(agents.Count);

    public void Attach(IRunSink sink) => _gathering = DedicatedThread.Run(() => Gather(sink));

    public Task Advance(RunPhase phase) => DedicatedThread.Run(() =>
    {
        // A stop that came first must arrive first, or load would start only to be stopped.
        Volatile.Read(ref _stopping).Wait();
        Tell(() => run.Advance(phase));
        _phases[phase].Task.Wait();
    });

    public void Stop() => Volatile.Write(ref _stopping, DedicatedThread.Run(() => Tell(run.Stop)));

    public TimeSpan ReadClock()
    {
        var elapsed = TimeSpan.Zero;
        Tell(async () => elapsed = await run.ReadElapsed().ConfigureAwait(false));
        _over.Token.ThrowIfCancellationRequested();
        return elapsed;
    }

    public void Steer(IReadOnlyList<LevelOrder> orders)
    {
        _levels.AddRange(orders);
        var all = new OrderedLevels([.. _levels]);
        Tell(() => run.Steer(all));
    }

    public void Dispose()
    {
        _over.Cancel();
        _gathering.Wait();

        // Otherwise the silo notices for itself, after a while.
        Task.WaitAny([Task.Run(run.Close)], Timing.Heartbeat);
        cluster.Dispose();
    }

    // It keeps trying until the thread that gathers, the one judge of whether the silo is lost, has ended.
    private void Tell(Func<Task> call)
    {
        while (!_over.IsCancellationRequested)
        {
            try
            {
                GrainRetry.Tell(call, _over.Token);
                return;
            }
            catch (Exception error) when (error is RunAbandonedException or OperationCanceledException)
            {
            }
        }
    }

    private void Gather(IRunSink sink)
    {
        try
        {
            for (var received = 0L; !_phases[RunPhase.Finish].Task.IsCompleted;)
            {
                var gathered = GrainRetry.Call(() => run.Gather(received), _over.Token);
                received += gathered.Dispatches.Count;
                Hand(gathered, sink);
            }
        }
        catch (Exception error)
        {
            foreach (var agent in agents)
            {
                sink.Lose(agent, $"{error.Message.TrimEnd('.')}.");
            }
        }
        finally
        {
            _over.Cancel();
            foreach (var phase in _phases.Values)
            {
                phase.TrySetResult();
            }
        }
    }

    private void Hand(Gathered gathered, IRunSink sink)
    {
        foreach (var dispatch in gathered.Dispatches)
        {
            switch (dispatch)
            {
                case { Snapshot: { } json }:
                    sink.Publish(JsonSerializer.Deserialize<IntervalSnapshot>(json, ResultJson.Compact)!);
                    break;
                case { Notice: { } notice }:
                    report(notice);
                    break;
                case { Loss: { } reason }:
                    terminal.Warn(RunAggregator.LossOf(dispatch.Agent, reason).Text);
                    sink.Lose(dispatch.Agent, reason);
                    break;
            }
        }

        if (gathered.Abandoned is { } cause)
        {
            throw new RunAbandonedException(cause);
        }

        if (gathered.Finished is { } phase)
        {
            _phases[phase].TrySetResult();
        }
    }
}
