using System.Text.Json;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Configuration;
using Swarm.Agent.Hosting;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Agent.Timeline;
using Swarm.Cluster.Connection;
using Swarm.Cluster.Protocol;
using Swarm.Core.Blackboard;
using Swarm.Core.Runs;
using Swarm.Core.Timing;
using Swarm.Results;
using static System.FormattableString;

namespace Swarm.Cluster.Agents;

/// <summary>One agent's part in one run: it follows orders while there are any, and winds the load down by itself when they end.</summary>
internal sealed class AssignedRun : IRunSink, IDisposable
{
    // With the silence that it takes to notice a loss, this leaves half of 30 s for TearDown.
    private static readonly TimeSpan GraceWhenAlone = TimeSpan.FromSeconds(5);
    private static readonly TimeSpan LateStart = TimeSpan.FromMilliseconds(250);

    private readonly AgentSetup _setup;
    private readonly Assignment _assignment;
    private readonly AgentOutbox _outbox;
    private readonly ClusterBlackboardStore _blackboard;
    private readonly CancellationTokenSource _cutOff;
    private ShardBackup? _record;
    private Task _phase = Task.CompletedTask;
    private RunPhase? _entered;
    private string? _cause;

    public AssignedRun(AgentSetup setup, Assignment assignment)
    {
        (_setup, _assignment) = (setup, assignment);
        _outbox = new AgentOutbox(assignment.Name);
        _blackboard = new ClusterBlackboardStore(setup.Cluster.Grains.GetGrain<IBlackboardGrain>(assignment.RunId), assignment.Name);
        _cutOff = CancellationTokenSource.CreateLinkedTokenSource(setup.Orphaned);
    }

    private string Name => _assignment.Name;

    /// <summary>Blocks until the run is over for this agent, and its load has ended.</summary>
    public void Serve()
    {
        using RunLine forReports = NewLine(), forOrders = NewLine();
        var delivery = DedicatedThread.Run(() => WhileInTouch(() => _outbox.Deliver(forReports)));
        try
        {
            WhileInTouch(() => TakePart(forOrders));
        }
        catch (Exception error)
        {
            var problem = $"it could not take part: {error.Message}";
            _outbox.Quit(problem);
            _setup.Say($"Agent {Name} left run {_assignment.RunId}: {problem}");
        }

        delivery.Wait();
    }

    public void Publish(IntervalSnapshot snapshot)
    {
        _outbox.Add(snapshot);
        _record?.Add(snapshot);
    }

    public void Lose(string agent, string reason) => _outbox.Quit(reason);

    public void Dispose()
    {
        _blackboard.Fail("the run is over");
        _cutOff.Dispose();
    }

    private RunLine NewLine() => new(_setup.Cluster, _assignment.RunId, _cutOff.Token);

    private void TakePart(RunLine line)
    {
        var request = JsonSerializer.Deserialize<RunRequest>(_assignment.Request, ResultJson.Compact)!;
        var shard = _assignment.Shard;
        var prepared = PreparedRun.Of(_setup.App, request with { Settings = request.Settings.Under(_setup.OwnSettings) });
        CheckFit(prepared);
        var clock = SharedClock.Measure(prepared.Time, line.ReadClock);
        var timeline = new TimelineFile(
            Path.Combine(_setup.Folder, Invariant($"trace-{_assignment.RunId}-{shard.Index + 1}.json")), shard.Index);
        using var agent = LocalAgent.Create(
            prepared,
            Name,
            shard,
            _setup.Terminal,
            all => all.AddSingleton<IBlackboardStore>(_blackboard).AddSingleton(timeline),
            clock.Offset);
        var host = agent.Host;
        using var record = _record = new ShardBackup(_setup, _assignment, prepared.Hidden.Plan);
        _setup.Say(Invariant($"Agent {Name} is {shard.Index + 1} of {shard.Count} in run {_assignment.RunId}."));

        using var strays = StrayExceptions.Watch(notice => _outbox.Add(notice with { Text = prepared.Secrets.Redact(notice.Text) }));
        host.Attach(this);
        using (_setup.Leaving.Register(() => Leave(host)))
        {
            WhileInTouch(() => FollowOrders(line, host, clock));
        }

        if (_entered != RunPhase.Finish)
        {
            FinishAlone(host);
            record.Keep(_cause!);
        }

        _phase.Wait();
    }

    /// <summary>Makes the checks that only this machine can.</summary>
    private void CheckFit(PreparedRun run)
    {
        var shard = Invariant($"{_assignment.Shard.Index + 1}/{_assignment.Shard.Count}");
        var ownPart = run.Request with { Settings = run.Request.Settings.With(GeneralSettings.Shard, shard) };
        if (SocketBudget.OfThisMachine.ProblemWith(ownPart, run.Transport) is { } tooMany)
        {
            throw new UsageException(tooMany);
        }
    }

    private void FollowOrders(RunLine line, LocalLoadHost host, SharedClock clock)
    {
        for (var (version, levels) = (0, 0); _entered != RunPhase.Finish;)
        {
            var orders = line.AwaitOrders(Name, version);
            version = orders.Abandoned is null ? orders.Version : throw new RunAbandonedException(orders.Abandoned);
            if (orders.Stop)
            {
                host.Stop();
            }

            host.Steer([.. orders.Levels.Skip(levels)]);
            levels = orders.Levels.Count;
            if (orders.Phase is { } phase && phase != _entered)
            {
                _entered = phase;
                _phase = DedicatedThread.Run(() =>
                {
                    if (orders.StartAt is { } start && clock.SleepUntil(start) is var late && late > LateStart)
                    {
                        _outbox.Add(new Notice(NoticeKind.Warning, Invariant($"Agent {Name} started {late.TotalSeconds:0.0} s late.")));
                    }

                    Enter(host, phase);
                });
            }
        }
    }

    private void FinishAlone(LocalLoadHost host)
    {
        _setup.Terminal.Warn($"Agent {Name} stops its load: {_cause}.");
        host.StopWithin(GraceWhenAlone);
        _blackboard.Fail(_cause!);
        _phase.Wait();
        foreach (var phase in Enum.GetValues<RunPhase>().Where(phase => !(phase <= _entered)))
        {
            Enter(host, phase);
        }
    }

    private void Enter(LocalLoadHost host, RunPhase phase)
    {
        try
        {
            host.Advance(phase).GetAwaiter().GetResult();
        }
        catch (Exception error)
        {
            _outbox.Add(new Notice(
                NoticeKind.Invalid, $"Swarm itself failed on agent {Name} in the phase {phase}: {error.Message}", StopsRun: true));
        }

        _outbox.Finished(phase);
    }

    private void Leave(LocalLoadHost host)
    {
        _outbox.Add(new Notice(NoticeKind.Interrupted, $"Agent {Name} was stopped by a signal, before its part was done.", StopsRun: true));
        host.Stop();
    }

    /// <summary>Whichever of the two threads first finds the run gone ends the other's wait.</summary>
    private void WhileInTouch(Action work)
    {
        try
        {
            work();
        }
        catch (Exception error) when (error is RunAbandonedException or OperationCanceledException)
        {
            Interlocked.CompareExchange(ref _cause, error is RunAbandonedException ? error.Message : "the controller was lost", null);
            _cutOff.Cancel();
        }
    }
}
