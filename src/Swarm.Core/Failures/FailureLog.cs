using Swarm.Results;

namespace Swarm.Core.Failures;

/// <summary>Gathers one agent's failures, from any thread, until the next snapshot takes them.</summary>
internal sealed class FailureLog
{
    private readonly Lock _gate = new();
    private readonly HashSet<string> _sent = [];
    private readonly Dictionary<string, int> _cases = [];
    private FailureGroups _groups = new();
    private long _total;

    /// <summary>Whether a failure of this cause is among the first few, which are worth the cost of a story.</summary>
    public bool TryReserveCase(string id)
    {
        lock (_gate)
        {
            var reserved = _cases.GetValueOrDefault(id);
            if (reserved == FailureCase.PerGroup || (reserved == 0 && _cases.Count == FailureGroups.MaxCauses))
            {
                return false;
            }

            _cases[id] = reserved + 1;
            return true;
        }
    }

    /// <returns>How many failures the agent has had.</returns>
    public long Add(FailureGroup failure)
    {
        lock (_gate)
        {
            _groups.Add(failure);
            return _total += failure.Count;
        }
    }

    /// <summary>Only a cause's first example is ever shown, so later snapshots go without the stack trace.</summary>
    public List<FailureGroup> Take()
    {
        lock (_gate)
        {
            (var taken, _groups) = (_groups, new());
            return [.. taken.All.Select(group =>
                _sent.Count < FailureGroups.MaxCauses && _sent.Add(group.Id) ? group : group with { StackTrace = null })];
        }
    }
}
