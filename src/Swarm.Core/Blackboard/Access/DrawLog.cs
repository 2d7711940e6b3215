using Swarm.Results;

namespace Swarm.Core.Blackboard;

/// <summary>Remembers the roles, counter values and rows that an instance drew, and gives a rerun the same ones.</summary>
internal sealed class DrawLog(IInstanceContext instance, BlackboardReplay? replay, Action onMeeting)
{
    /// <summary>Kept of <c>SetUp</c>, and again of the iteration. A rerun draws later ones afresh.</summary>
    public const int MaxDraws = 256;

    private readonly Lock _gate = new();
    private readonly List<Draw> _setUp = [];
    private readonly List<Draw> _iteration = [];
    private readonly List<Draw>? _toReplay = replay?.Instance == instance.Name ? [.. replay.Draws.SetUp, .. replay.Draws.Iteration] : null;
    private PartnerCounts _setUpPartners;
    private PartnerCounts _partners;
    private long _number = -1;

    public BlackboardDraws Read()
    {
        lock (_gate)
        {
            ForgetEarlierIteration();
            return new BlackboardDraws([.. _setUp], [.. _iteration], _partners);
        }
    }

    /// <summary>The value that the earlier run drew from <paramref name="source"/> at this point, if this is its rerun.</summary>
    public long? Replay(string source)
    {
        lock (_gate)
        {
            if (_toReplay?.Find(draw => draw.Source == source) is not { } earlier)
            {
                return null;
            }

            _toReplay.Remove(earlier);
            return earlier.Value;
        }
    }

    /// <summary>Where the rerun's partners go on dealing from, so that they take the other roles of its round.</summary>
    public long FirstTurn(string source) =>
        replay?.Draws.SetUp.Concat(replay.Draws.Iteration).LastOrDefault(draw => draw.Source == source)?.Value + 1 ?? 0;

    public void Add(string source, long value)
    {
        lock (_gate)
        {
            ForgetEarlierIteration();
            var draws = instance.Iteration < 0 ? _setUp : _iteration;
            if (draws.Count < MaxDraws)
            {
                draws.Add(new Draw(source, value));
            }
        }
    }

    /// <summary>Notes that the instance counts on others, so that a rerun can bring them along.</summary>
    public void Meet(long roleRound = 0, int barrier = 0, int tickets = 0)
    {
        onMeeting();
        lock (_gate)
        {
            ForgetEarlierIteration();
            _partners = new(Math.Max(_partners.RoleRound, roleRound), Math.Max(_partners.Barrier, barrier), _partners.Tickets + tickets);
            _setUpPartners = instance.Iteration < 0 ? _partners : _setUpPartners;
        }
    }

    // Not done as an iteration ends, since its failure is reported after that.
    private void ForgetEarlierIteration()
    {
        if (_number != instance.Iteration)
        {
            (_number, _partners) = (instance.Iteration, _setUpPartners);
            _iteration.Clear();
        }
    }
}
