namespace Swarm.Results;

/// <summary>What the rules make of a run.</summary>
internal sealed record Judgement(
    IReadOnlyList<ThresholdResult> Thresholds, IReadOnlyList<FailureGroup> Failures, IReadOnlyList<Notice> Notices)
{
    public Verdict Verdict => Notices.Select(notice => notice.Kind).DefaultIfEmpty(NoticeKind.Warning).Max() switch
    {
        NoticeKind.Interrupted => Verdict.Interrupted,
        NoticeKind.Invalid => Verdict.Invalid,
        NoticeKind.Failed => Verdict.Failed,
        _ => Verdict.Passed,
    };

    /// <summary>The weightiest first.</summary>
    public IEnumerable<string> Reasons =>
        Notices.Where(notice => notice.Kind != NoticeKind.Warning).OrderByDescending(notice => notice.Kind).Select(notice => notice.Text);

    public IEnumerable<string> Warnings => Notices.Where(notice => notice.Kind == NoticeKind.Warning).Select(notice => notice.Text);
}
