namespace Swarm.Results;

/// <summary>Merges failures by cause. Past 100 causes, the rest of a scenario's step are counted in one group. Not thread-safe.</summary>
internal sealed class FailureGroups
{
    public const int MaxCauses = 100;

    private const string OverflowCause = "Other causes, too many to list";

    private readonly Dictionary<string, FailureGroup> _groups = [];

    public IReadOnlyCollection<FailureGroup> All => _groups.Values;

    /// <summary>Stored results may hold an overflow group with the example of one of its causes, as if all had been like it.</summary>
    public static FailureGroup WithoutFalseExample(FailureGroup failure) =>
        failure.Id == OverflowIdOf(failure) ? AsOverflow(failure) : failure;

    public void Add(FailureGroup failure)
    {
        if (_groups.Count >= MaxCauses && !_groups.ContainsKey(failure.Id))
        {
            failure = AsOverflow(failure);
        }

        _groups[failure.Id] = !_groups.TryGetValue(failure.Id, out var group) ? failure : group with
        {
            Count = group.Count + failure.Count,
            FirstSeconds = Math.Min(group.FirstSeconds, failure.FirstSeconds),
            LastSeconds = Math.Max(group.LastSeconds, failure.LastSeconds),
            Cases = failure.Cases.Count == 0 ? group.Cases : [.. group.Cases.Concat(failure.Cases).Take(FailureCase.PerGroup)],
        };
    }

    private static string OverflowIdOf(FailureGroup failure) => FailureGroup.IdOf(failure.Scenario, failure.Step, OverflowCause);

    // It has no example: one cause's message, place or bot would pass for those of all.
    private static FailureGroup AsOverflow(FailureGroup failure) => new()
    {
        Id = OverflowIdOf(failure),
        Scenario = failure.Scenario,
        Step = failure.Step,
        Cause = OverflowCause,
        Message = $"Other causes, counted together because a run keeps only its first {MaxCauses} apart.",
        Count = failure.Count,
        FirstSeconds = failure.FirstSeconds,
        LastSeconds = failure.LastSeconds,
        Instance = -1,
        Allowed = failure.Allowed,
    };
}
