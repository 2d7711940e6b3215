namespace Swarm.Results;

/// <summary>Merges failures by cause. Past 100 causes, the rest of a scenario's step are counted in one group. Not thread-safe.</summary>
internal sealed class FailureGroups
{
    public const int MaxCauses = 100;

    private const string OverflowCause = "Other causes, too many to list";

    private readonly Dictionary<string, FailureGroup> _groups = [];

    public IReadOnlyCollection<FailureGroup> All => _groups.Values;

    public void Add(FailureGroup failure)
    {
        if (_groups.Count >= MaxCauses && !_groups.ContainsKey(failure.Id))
        {
            failure = failure with
            {
                Id = FailureGroup.IdOf(failure.Scenario, failure.Step, OverflowCause),
                Cause = OverflowCause,
                Operations = [],
                Cases = [],
            };
        }

        _groups[failure.Id] = !_groups.TryGetValue(failure.Id, out var group) ? failure : group with
        {
            Count = group.Count + failure.Count,
            FirstSeconds = Math.Min(group.FirstSeconds, failure.FirstSeconds),
            LastSeconds = Math.Max(group.LastSeconds, failure.LastSeconds),
            Cases = failure.Cases.Count == 0 ? group.Cases : [.. group.Cases.Concat(failure.Cases).Take(FailureCase.PerGroup)],
        };
    }
}
