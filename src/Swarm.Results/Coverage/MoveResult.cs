namespace Swarm.Results;

/// <summary>How often one move was played.</summary>
/// <param name="Scenario">Who declared it.</param>
/// <param name="Name">As it was declared.</param>
/// <param name="Outcomes">
/// The count of each: <c>ok</c>, <c>true</c>, <c>false</c>, <c>failed</c> or a legal refusal's code. Empty if the move never ran.
/// </param>
public sealed record MoveResult(string Scenario, string Name, IReadOnlyDictionary<string, long> Outcomes)
{
    internal static List<MoveResult> Sum(IEnumerable<MoveResult> parts) =>
    [
        .. parts.GroupBy(part => (part.Scenario, part.Name)).Select(same => new MoveResult(
            same.Key.Scenario,
            same.Key.Name,
            same.SelectMany(part => part.Outcomes).GroupBy(one => one.Key, one => one.Value)
                .ToDictionary(all => all.Key, all => all.Sum()))),
    ];
}
