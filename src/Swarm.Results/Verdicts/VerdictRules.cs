namespace Swarm.Results;

/// <summary>
/// The six rules of a verdict. <c>passed</c> means that the load which was asked for was made, and that the backend served it. Every verb
/// takes its verdict from here.
/// </summary>
/// <remarks>
/// <list type="number">
/// <item>No slow work drops out of the figures: <see cref="CutOffRule"/> and <see cref="StallRule"/>.</item>
/// <item><c>cancelled</c> is only for what the plan cut short: <see cref="CutOffRule"/>.</item>
/// <item>Catching hides nothing: <see cref="FailureRule"/> and <see cref="UnansweredRule"/>.</item>
/// <item>Load that was not made is never a pass: <see cref="LoadMadeRule"/> and <see cref="RealtimeRule"/>.</item>
/// <item>Swarm's own limits and work are never the backend's: <see cref="OwnLimitsRule"/>.</item>
/// <item>"Cannot tell" is not "passed": <see cref="EvidenceRule"/>, <see cref="PropertyRule"/> and <see cref="BlindSpotRule"/>.</item>
/// </list>
/// </remarks>
internal static class VerdictRules
{
    /// <param name="plan">What was asked for.</param>
    /// <param name="totals">What was measured.</param>
    /// <param name="agents">How Swarm itself fared.</param>
    /// <param name="measured">Each threshold, judged on its samples alone.</param>
    /// <param name="reported">What agents and the controller had to say.</param>
    public static Judgement Judge(
        RunPlan plan,
        RunTotals totals,
        IReadOnlyList<AgentRecord> agents,
        IEnumerable<(Threshold Threshold, ThresholdResult Result)> measured,
        IEnumerable<Notice> reported)
    {
        var stalls = new StallRule(plan, totals, agents.Count);
        var ownLimits = new OwnLimitsRule(plan, totals, agents);
        List<(Threshold Threshold, ThresholdResult Result)> thresholds =
        [
            .. measured.Select(judged =>
                (judged.Threshold, RealtimeRule.Judge(judged.Threshold, stalls.Judge(judged.Threshold, judged.Result), totals))),
        ];
        var failures = FailureRule.Rank(totals, thresholds);
        return new Judgement(
            [.. thresholds.Select(judged => judged.Result with { Slow = null })],
            failures,
            [
                .. reported,
                .. ownLimits.Judge(failures),
                .. thresholds.Select(judged => ownLimits.Explain(judged.Threshold, judged.Result)).OfType<Notice>(),
                .. EvidenceRule.OfThresholds(thresholds.Select(judged => judged.Result)),
                .. FailureRule.Judge(failures, totals),
                .. new UnansweredRule(totals, thresholds.Select(judged => judged.Threshold)).Judge(),
                .. new LoadMadeRule(plan, totals, agents).Judge(),
                .. RealtimeRule.OfTicks(totals),
                .. EvidenceRule.OfIterations(plan, totals),
                .. PropertyRule.Judge(plan, agents, failures),
                .. EvidenceRule.OfNames(totals),
                .. BlindSpotRule.Judge(agents, failures.Exists(failure => !failure.Allowed)),
            ]);
    }
}
