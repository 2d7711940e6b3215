using Swarm.Reports.Html;
using Swarm.Results;

namespace Swarm.Reports.Live;

/// <summary>The figures at one moment of a run. They are prepared once, for all pages, and not at all while nobody looks.</summary>
internal sealed class LiveView
{
    private readonly TaskCompletionSource _outdated = new(TaskCreationOptions.RunContinuationsAsynchronously);
    private readonly RunFacts _facts;
    private readonly Lazy<byte[]> _page;
    private readonly Lazy<byte[]> _json;

    /// <summary>Of a run that has not begun.</summary>
    public LiveView(RunPlan plan, RunFacts facts)
        : this(NothingYet(plan), facts, version: 1)
    {
    }

    private LiveView(RunResult result, RunFacts facts, int version)
    {
        (_facts, Version, IsLast) = (facts, version, result.IsComplete);
        var view = new Lazy<ReportView>(() => new ReportView(result, isLive: true) { Facts = facts });
        _page = new(() => BytesOf(output => ReportPage.Write(output, view.Value)));
        _json = new(() => BytesOf(view.Value.WriteJson));
    }

    public int Version { get; }

    public bool IsLast { get; }

    /// <summary>Completes when there is a newer view.</summary>
    public Task Outdated => _outdated.Task;

    public byte[] Page => _page.Value;

    public byte[] Json => _json.Value;

    /// <summary>Hands the view that follows this one to <paramref name="publish"/>, and then wakes whoever waits for it.</summary>
    public void Replace(RunResult result, Action<LiveView> publish)
    {
        publish(new LiveView(result, _facts, Version + 1));
        _outdated.SetResult();
    }

    private static RunResult NothingYet(RunPlan plan) => new()
    {
        Seed = plan.Seed,
        Verdict = Verdict.Passed,
        Reasons = [],
        Iterations = new IterationCounts(0, 0, 0, 0, 0),
        Operations = [],
        Plan = plan,
    };

    private static byte[] BytesOf(Action<Stream> write)
    {
        using var bytes = new MemoryStream();
        write(bytes);
        return bytes.ToArray();
    }
}
