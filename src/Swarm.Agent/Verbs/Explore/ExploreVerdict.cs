using Swarm.Agent.Verbs.Repro;
using Swarm.Results;

namespace Swarm.Agent.Verbs.Explore;

/// <summary>What an exploration has shown.</summary>
internal static class ExploreVerdict
{
    public static (Verdict Verdict, IEnumerable<string> Reasons) OfSearch(RunResult searched, Findings findings)
    {
        // A failure that came back in a sound run stands, even if Swarm's own limits spoiled the search.
        if (findings.All.Any(finding => finding.Confirmed is not null || searched.Verdict != Verdict.Invalid))
        {
            return (Verdict.Failed, findings.All.Select(Describe));
        }

        return !LoneIteration.HasPassed(searched) ? (LoneIteration.VerdictWithoutPass(searched), searched.Reasons)
            : searched.Moves.Any(move => move.Outcomes.Count > 0) ? (Verdict.Passed, [])
            : (Verdict.Invalid, ["No move was played. Call swarm.Explore in Run, with a move that is possible at the start."]);
    }

    public static (Verdict Verdict, IEnumerable<string> Reasons) OfStored(Findings findings) =>
        findings.All.Any(finding => finding.Confirmed is not null)
            ? (Verdict.Failed, findings.All.Select(Describe))
            : (Verdict.Invalid, ["Cannot tell: those moves do not fail by themselves. The failure may need the load, or be mended."]);

    private static string Describe(Finding finding) =>
        $"After {Figures.Count(finding.Shown.Script.Steps.Count, "move")}: {finding.Shown.Failure.Cause}";
}
