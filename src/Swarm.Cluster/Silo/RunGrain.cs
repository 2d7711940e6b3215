using Orleans.Concurrency;
using Swarm.Cluster.Protocol;
using Swarm.Core.Runs;

namespace Swarm.Cluster.Silo;

/// <summary>
/// The coordinator of one run. It lives in memory only: an activation that was not opened means that the run's silo was lost.
/// </summary>
[GrainType("swarm-run")]
[Reentrant]
internal sealed class RunGrain(TimeProvider time) : Grain, IRunGrain
{
    private const string Unknown = "the silo no longer holds the run";
    private static readonly TimeSpan GatherPeriod = TimeSpan.FromMilliseconds(250);

    private readonly (DateTimeOffset Wall, long Timestamp) _anchor = (time.GetUtcNow(), time.GetTimestamp());
    private readonly Dictionary<string, Member> _members = [];
    private readonly NumberedLog<Dispatch> _dispatches = new();
    private readonly ChangeSignal _forAgents = new();
    private readonly ChangeSignal _forController = new();
    private Orders _orders = new() { Abandoned = Unknown };
    private IGrainTimer? _watch;
    private DateTimeOffset? _startAt;
    private long _controllerSeenAt;
    private RunPhase? _finishedTold;
    private bool _hasMore;

    private IBlackboardGrain Blackboard => GrainFactory.GetGrain<IBlackboardGrain>(this.GetPrimaryKeyString());

    // It moves evenly, even if this machine's wall clock is set.
    private DateTimeOffset Now => _anchor.Wall + time.GetElapsedTime(_anchor.Timestamp);

    private RunPhase? Finished =>
        _members.Values.Any(member => !member.IsLost && !(member.Finished >= _orders.Phase)) ? null : _orders.Phase;

    public Task Open(string[] agents)
    {
        (_orders, _controllerSeenAt) = (new Orders(), time.GetTimestamp());
        Array.ForEach(agents, agent => _members[agent] = new Member(new Presence(time)));
        _watch ??= this.RegisterGrainTimer(Watch, new GrainTimerCreationOptions(GatherPeriod, GatherPeriod) { KeepAlive = true });
        return Blackboard.Open(agents);
    }

    public Task<DateTimeOffset> ReadClock() => Task.FromResult(Now);

    public async Task<Orders> AwaitOrders(string agent, int version)
    {
        if (OrdersFor(agent) is { Abandoned: null } orders && orders.Version <= version)
        {
            await _forAgents.Wait(Timing.LongPoll);
        }

        return OrdersFor(agent);
    }

    public Task<string?> Report(AgentReport report)
    {
        if (OrdersFor(report.Agent).Abandoned is { } reason)
        {
            return Task.FromResult<string?>(reason);
        }

        var member = _members[report.Agent];
        member.Presence.Hear();
        foreach (var dispatch in report.Dispatches.Skip((int)(member.Received - report.First)))
        {
            member.Received++;
            Forward(member, dispatch);
        }

        if (report.Finished is { } phase && !(member.Finished >= phase))
        {
            member.Finished = phase;
            if (Finished is not null)
            {
                _forController.Announce();
            }
        }

        return Task.FromResult<string?>(null);
    }

    public Task Advance(RunPhase phase)
    {
        if (!(_orders.Phase >= phase))
        {
            var lead = Timing.LeadFor(_members.Count);
            Order(_orders with { Phase = phase, StartAt = phase == RunPhase.Load && !_orders.Stop ? Now + lead : null });
            _startAt ??= _orders.StartAt;
        }

        return Task.CompletedTask;
    }

    public Task Stop()
    {
        Order(_orders with { Stop = true });
        return Task.CompletedTask;
    }

    public Task<TimeSpan> ReadElapsed() => Task.FromResult(Now > _startAt ? Now - _startAt.Value : TimeSpan.Zero);

    public Task Steer(OrderedLevels levels)
    {
        // A call that was repeated may arrive after a newer one.
        if (levels.All.Count > _orders.Levels.Count)
        {
            Order(_orders with { Levels = levels.All });
        }

        return Task.CompletedTask;
    }

    public async Task<Gathered> Gather(long received)
    {
        _controllerSeenAt = time.GetTimestamp();
        _dispatches.Confirm(received);
        if (_orders.Abandoned is null && !_hasMore && (Finished is null || Finished == _finishedTold))
        {
            await _forController.Wait(GatherPeriod);
        }

        // A phase has not finished for the controller before it has all that was sent during it.
        var dispatches = _dispatches.Read(Dispatch.LengthOf);
        _hasMore = dispatches.Length < _dispatches.Count;
        _finishedTold = _hasMore ? null : Finished;
        return new Gathered(dispatches, _finishedTold, _orders.Abandoned);
    }

    public Task Vouch(WorkingAgents agents)
    {
        foreach (var member in agents.Names.Select(_members.GetValueOrDefault).OfType<Member>())
        {
            member.Presence.SeeAtWork();
        }

        return Task.CompletedTask;
    }

    public Task Close() => End("the controller has left");

    private Orders OrdersFor(string agent) => _orders.Abandoned is not null || _members.GetValueOrDefault(agent) is { IsLost: false }
        ? _orders
        : _orders with { Abandoned = "the run went on without this agent, which had been silent for too long" };

    private void Order(Orders orders)
    {
        _orders = orders with { Version = _orders.Version + 1 };
        _forAgents.Announce();
    }

    private void Forward(Member member, Dispatch dispatch)
    {
        _dispatches.Add(dispatch);
        if (dispatch.Loss is not null)
        {
            member.IsLost = true;
            Blackboard.Drop(dispatch.Agent).Ignore();
            _forController.Announce();
        }
    }

    private Task Watch()
    {
        if (time.GetElapsedTime(_controllerSeenAt) > Timing.Silence)
        {
            return End("the controller was lost");
        }

        foreach (var (name, member) in _members)
        {
            if (member is { IsLost: false, Finished: not RunPhase.Finish, Presence.IsGone: true })
            {
                var seconds = (int)member.Presence.Silence.TotalSeconds;
                Forward(member, new Dispatch(name, Loss: $"nothing was heard from it for {seconds} s. Check its process and link."));
            }
        }

        return Task.CompletedTask;
    }

    // The activation stays until it is collected as idle, to tell latecomers why.
    private Task End(string reason)
    {
        _watch?.Dispose();
        _dispatches.Confirm(long.MaxValue);
        Order(_orders with { Abandoned = _orders.Abandoned ?? reason });
        return Blackboard.Close();
    }

    private sealed class Member(Presence presence)
    {
        public Presence Presence => presence;

        public long Received { get; set; }

        public RunPhase? Finished { get; set; }

        public bool IsLost { get; set; }
    }
}
