using Orleans.Concurrency;
using Swarm.Cluster.Protocol;
using Swarm.Results;

namespace Swarm.Cluster.Silo;

/// <summary>Keeps nothing that its callers do not repeat every few seconds, so it may move to another silo at any time.</summary>
[Reentrant]
[GrainType("swarm-lobby")]
internal sealed class LobbyGrain(TimeProvider time) : Grain, ILobbyGrain
{
    private const int MaxRefusals = 20;
    private static readonly TimeSpan Absent = Timing.LongPoll + TimeSpan.FromSeconds(2);

    private readonly Dictionary<string, Visitor> _visitors = [];
    private readonly Dictionary<string, RollCall> _rollCalls = [];
    private readonly ChangeSignal _changed = new();

    public async Task<Assignment?> AwaitRun(AgentCard agent, string? lastRun)
    {
        if (!_visitors.TryGetValue(agent.Id, out var visitor) || (lastRun is not null && visitor.Assignment?.RunId == lastRun))
        {
            ForgetAbsent();
            _visitors[agent.Id] = visitor = new Visitor(agent);
        }

        visitor.SeenAt = time.GetTimestamp();
        if (visitor.Assignment is null)
        {
            await _changed.Wait(Timing.LongPoll);
        }

        return visitor.Assignment;
    }

    public Task<Roster> Recruit(Recruitment wanted)
    {
        ForgetAbsent();
        if (!_rollCalls.TryGetValue(wanted.RunId, out var call))
        {
            // Only those who answer after this count, so that an agent which died a moment ago does not spoil the run.
            _rollCalls[wanted.RunId] = call = new RollCall(time.GetTimestamp());
            _changed.Announce();
        }

        call.AskedAt = time.GetTimestamp();
        if (call.Roster is not null)
        {
            return call.Roster;
        }

        var present = _visitors.Values
            .Where(visitor => !visitor.IsTaken && visitor.SeenAt > call.BeganAt && time.GetElapsedTime(visitor.SeenAt) < Absent)
            .OrderBy(visitor => visitor.Card.Name, StringComparer.Ordinal)
            .Select(visitor => (Visitor: visitor, Fault: visitor.Card.Code.DifferenceFrom(wanted.Code)))
            .ToList();
        var fit = present.Where(one => one.Fault is null).Select(one => one.Visitor).ToList();
        string[] refusals = [.. present.Where(one => one.Fault is not null).Take(MaxRefusals).Select(one =>
            $"Agent {one.Visitor.Card.Name} is refused: {one.Fault}. Give it the same build as the controller.")];
        return fit.Count < wanted.Agents
            ? Task.FromResult(new Roster([], fit.Count, refusals))
            : call.Roster = Open(wanted, fit[..wanted.Agents], refusals);
    }

    private async Task<Roster> Open(Recruitment wanted, List<Visitor> chosen, string[] refusals)
    {
        var used = new HashSet<string>();
        var names = chosen.Select(visitor => Enumerable.Range(1, chosen.Count)
            .Select(n => n == 1 ? visitor.Card.Name : $"{visitor.Card.Name}#{n}").First(used.Add)).ToArray();
        chosen.ForEach(visitor => visitor.IsTaken = true);
        try
        {
            await GrainFactory.GetGrain<IRunGrain>(wanted.RunId).Open(names);
        }
        catch
        {
            chosen.ForEach(visitor => visitor.IsTaken = false);
            _rollCalls.Remove(wanted.RunId);
            throw;
        }

        foreach (var (index, visitor) in chosen.Index())
        {
            visitor.Assignment = new Assignment(wanted.RunId, names[index], new Shard(index, names.Length), wanted.Request);
        }

        _changed.Announce();
        return new Roster(names, names.Length, refusals);
    }

    private void ForgetAbsent()
    {
        foreach (var (id, _) in _visitors.Where(visitor => time.GetElapsedTime(visitor.Value.SeenAt) > Timing.Silence))
        {
            _visitors.Remove(id);
        }

        foreach (var (id, _) in _rollCalls.Where(call => time.GetElapsedTime(call.Value.AskedAt) > Timing.Silence))
        {
            _rollCalls.Remove(id);
        }
    }

    private sealed class Visitor(AgentCard card)
    {
        public AgentCard Card => card;

        public long SeenAt { get; set; }

        public bool IsTaken { get; set; }

        public Assignment? Assignment { get; set; }
    }

    private sealed class RollCall(long beganAt)
    {
        public long BeganAt => beganAt;

        public long AskedAt { get; set; }

        public Task<Roster>? Roster { get; set; }
    }
}
