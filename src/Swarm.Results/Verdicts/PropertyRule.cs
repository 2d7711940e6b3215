namespace Swarm.Results;

/// <summary>Rule 6 for properties: one that was never checked, or a state that was never reached, is no evidence under load.</summary>
internal static class PropertyRule
{
    public static IEnumerable<Notice> Judge(RunPlan plan, IReadOnlyList<AgentRecord> agents, IReadOnlyList<FailureGroup> failures)
    {
        // A failure answers the question, and may be why the run got no further.
        var needsEvidence = !plan.IsTrial && failures.All(failure => failure.Allowed) && plan.Scenarios.Any(IsLoad);
        return
            from property in PropertyResult.Sum(agents.SelectMany(agent => agent.Latest?.Properties ?? []))
            where agents.All(agent => agent.IsDone)
            let gap = GapOf(property)
            where gap is not null
            select new Notice(
                needsEvidence ? NoticeKind.Invalid : NoticeKind.Warning,
                $"{property.Scenario}'s {property.Kind} \"{property.Name}\" {gap}");
    }

    private static bool IsLoad(ScenarioPlan scenario) =>
        scenario is { IsSupporting: false, Load.IsMoreThanATest: true };

    private static string? GapOf(PropertyResult property) => property switch
    {
        { Kind: PropertyKind.Sometimes, Held: 0 } => "was never reached. Run for longer, or give the moves that lead there more weight.",
        { Kind: PropertyKind.Always, Checks: 0 } => "was never checked. Declare it before the moves or pushes that it is about.",
        { Kind: PropertyKind.Eventually, Checks: 0 } => "was never checked: no move and no iteration came to its end.",
        _ => null,
    };
}
