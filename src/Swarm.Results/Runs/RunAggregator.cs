using static System.FormattableString;

namespace Swarm.Results;

/// <summary>
/// Adds up the snapshots of a run's agents, live or from stored files, and judges them. Not thread-safe. A second is held in memory
/// until every agent has reported it, so feed several agents' snapshots in order of time.
/// </summary>
internal sealed class RunAggregator
{
    private const int MaxNotices = 200;

    private readonly RunPlan _plan;
    private readonly int _firstMeasuredSecond;
    private readonly OrderedDictionary<string, AgentRecord> _agents = [];
    private readonly SortedDictionary<int, SecondTotals> _openSeconds = [];

    // An agent that was held up reports several seconds as one. Its bots were there in all of them.
    private readonly List<IntervalSnapshot> _spanning = [];
    private readonly List<ThresholdMatches> _thresholds;
    private readonly List<Notice> _notices = [];
    private readonly List<PlanChange> _changes = [];
    private readonly OperationTable _names = new();
    private readonly RunTotals _totals;
    private readonly TimeSeries _series = new();
    private DateTimeOffset? _startedAt;
    private WhatMoved? _moved;

    public RunAggregator(RunPlan plan, IEnumerable<string> agents)
    {
        _plan = plan;
        _totals = new RunTotals(plan);
        _firstMeasuredSecond = (int)Math.Ceiling(plan.Warmup.TotalSeconds);
        _thresholds = [.. plan.Limits.Select(threshold => new ThresholdMatches(new(threshold, _firstMeasuredSecond)))];
        foreach (var agent in agents)
        {
            _agents.Add(agent, new AgentRecord(agent));
        }
    }

    /// <summary>Raised for each second once every agent has reported it, in order. A handler must return at once.</summary>
    public event Action<RunSecond>? SecondEnded;

    public bool ShouldStop { get; private set; }

    private bool IsComplete => _agents.Values.All(agent => agent.IsDone);

    private List<ThresholdWatch> Following => [.. _thresholds.SelectMany(threshold => threshold.Following(_totals))];

    private List<ThresholdWatch> Judged => [.. _thresholds.SelectMany(threshold => threshold.Judged(_totals))];

    public static Notice LossOf(string agent, string reason) =>
        new(NoticeKind.Invalid, $"Agent {agent} was lost: {reason}", StopsRun: true);

    /// <returns>False for a snapshot that was counted before, or is from an agent that is unknown or done.</returns>
    public bool Add(IntervalSnapshot snapshot)
    {
        if (!_agents.TryGetValue(snapshot.Agent, out var agent) || agent.IsDone || snapshot.Sequence <= agent.Latest?.Sequence)
        {
            return false;
        }

        if (snapshot.Sequence != (agent.Latest?.Sequence + 1 ?? 0))
        {
            Report(new Notice(NoticeKind.Invalid, $"Some of the figures of agent {agent.Name} never arrived."));
        }

        // Each agent bounds its own names, but agents may not agree on them.
        snapshot = snapshot with
        {
            Operations = [.. snapshot.Operations.Select(row => row with { Name = _names.Resolve(row.Kind, row.Name).Name })],
        };
        agent.Add(snapshot, _firstMeasuredSecond, _agents.Values);
        AddToTotals(snapshot);
        AddToSecond(snapshot);
        CloseSeconds();
        StopIfAsked();
        return true;
    }

    public void Report(Notice notice)
    {
        ShouldStop |= notice.StopsRun;
        if (!_notices.Contains(notice) && _notices.Count(other => other.Kind == notice.Kind) < MaxNotices)
        {
            _notices.Add(notice);
        }
    }

    public void Record(PlanChange change)
    {
        ShouldStop |= change.Kind == PlanChangeKind.Stop;
        _changes.Add(change);
    }

    public void Lose(string agent, string reason)
    {
        if (_agents.TryGetValue(agent, out var record) && !record.IsDone)
        {
            record.IsLost = true;
            Report(LossOf(agent, reason));
            CloseSeconds();
        }
    }

    public RunResult Result() =>
        new ResultBuilder(_plan, _totals, [.. _agents.Values], Judged, _notices).Build() with
        {
            Plan = _changes.Count == 0 ? _plan : _plan with { Changes = [.. _changes.OrderBy(change => change.AtSeconds)] },
            StartedAt = _startedAt,
            StartsEndedSeconds = _agents.Values.All(agent => agent.Latest?.StartsEndedAt is not null)
                ? _agents.Values.Max(agent => agent.Latest?.StartsEndedAt)
                : null,
            IsComplete = IsComplete,
            Series = _series.Points,
        };

    private void AddToTotals(IntervalSnapshot snapshot)
    {
        if (snapshot.Second >= 0)
        {
            _startedAt ??= snapshot.ClockStartedAt();
        }

        var measuredUntil = _agents.Values.Max(agent => agent.Latest?.DrainedAt ?? agent.Latest?.ElapsedSeconds ?? 0);
        _totals.MeasuredSeconds = Math.Max(0, measuredUntil - _plan.Warmup.TotalSeconds);
        var loadedUntil = _agents.Values.Max(agent => agent.Latest?.StartsEndedAt ?? agent.Latest?.ElapsedSeconds ?? 0);
        _totals.LoadSeconds = Math.Max(0, loadedUntil - _plan.Warmup.TotalSeconds);
        foreach (var operation in snapshot.Operations)
        {
            _totals.Operations.Add(operation);
        }

        _totals.Rates.MeasureQueues();
        foreach (var failure in snapshot.Failures)
        {
            _totals.Failures.Add(failure);
        }

        foreach (var notice in snapshot.Notices)
        {
            Report(notice);
        }
    }

    private void AddToSecond(IntervalSnapshot snapshot)
    {
        if (snapshot.Second >= 0)
        {
            if (!_openSeconds.TryGetValue(snapshot.Second, out var second))
            {
                _openSeconds[snapshot.Second] = second = new SecondTotals(snapshot.Second);
            }

            second.Add(snapshot);
            if (snapshot.ElapsedSeconds >= snapshot.Second + 2)
            {
                _spanning.Add(snapshot);
            }

            return;
        }

        // Before the clock starts, agents' intervals do not line up, so the other agents' latest levels stand in for theirs.
        var moment = new SecondTotals(snapshot.Second);
        foreach (var latest in _agents.Values.Select(agent => agent.Latest).OfType<IntervalSnapshot>())
        {
            moment.Add(latest.Agent == snapshot.Agent ? snapshot : latest with { Operations = [] });
        }

        Close(moment);
    }

    private void CloseSeconds()
    {
        var reported = _agents.Values
            .Where(agent => !agent.IsDone)
            .Select(agent => agent.Latest?.ElapsedSeconds ?? 0)
            .DefaultIfEmpty(double.MaxValue)
            .Min();
        foreach (var second in _openSeconds.Values.TakeWhile(second => second.Second + 1 <= reported).ToList())
        {
            _openSeconds.Remove(second.Second);
            _spanning.RemoveAll(snapshot => snapshot.ElapsedSeconds < second.Second + 1);
            _spanning.FindAll(snapshot => snapshot.Second < second.Second).ForEach(second.AddLevels);
            second.AddWatchedGauges();
            _series.Add(second);
            _totals.Rates.Add(second);
            Close(second);
        }

        if (IsComplete)
        {
            Following.ForEach(threshold => threshold.Windows?.Finish());
            NoteBreaks();
        }
    }

    private void Close(SecondTotals second)
    {
        if (second.Second == IntervalSnapshot.BeforeClock || second.Second >= _firstMeasuredSecond)
        {
            _totals.AddGauges(second, second.EndsUnderLoad);
        }

        Following.ForEach(threshold => threshold.Add(second));
        if (second.Backend is { } backend)
        {
            _moved = new WhatMoved(second.Second + second.Length, backend.Moved);
            NoteBreaks();
        }

        SecondEnded?.Invoke(new RunSecond(second, _plan));
    }

    private void NoteBreaks()
    {
        if (_moved is { } moved)
        {
            Following.ForEach(threshold => threshold.NoteIfBroken(_totals, moved));
        }
    }

    private void StopIfAsked()
    {
        // Call errors count before their iteration ends, which may be much later.
        if (_plan.MaxErrors is { } limit && limit <= Math.Max(
            _totals.Failures.All.Sum(failure => failure.Count),
            _totals.Operations.All.Where(operation => operation.Kind is OperationKind.Call or OperationKind.Send)
                .Sum(operation => operation.Totals.Errors)))
        {
            Report(new Notice(NoticeKind.Failed, Invariant($"The run reached --max-errors {limit}."), StopsRun: true));
        }

        if (!ShouldStop && _agents.Values.Any(agent => agent.Latest?.StartsEndedAt is null)
            && Judged.Find(watch => (_plan.AbortOnBreach || watch.Threshold.Aborts) && watch.IsBrokenAlready(_totals)) is { } broken)
        {
            Report(new Notice(
                NoticeKind.Failed, $"The run was stopped early, because \"{broken.Threshold.Expression}\" broke.", StopsRun: true));
        }
    }
}
