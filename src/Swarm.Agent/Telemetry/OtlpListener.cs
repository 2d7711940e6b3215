using Microsoft.Extensions.Logging;
using Swarm.Agent.Reports;
using Swarm.Agent.Running;
using Swarm.Results;

namespace Swarm.Agent.Telemetry;

/// <summary>Feeds the exported metrics, and logs each new cause of failure and the verdict.</summary>
internal sealed partial class OtlpListener(OtlpExport export) : RunListener, IDisposable
{
    private readonly ILogger _log = export.CreateLogger("Swarm.Run");
    private readonly HashSet<string> _causes = [];

    public override void OnSnapshot(IntervalSnapshot snapshot) => export.Metrics?.Add(snapshot);

    public override void OnProgress(RunResult current)
    {
        foreach (var failure in current.Failures.Where(failure => _causes.Add(failure.Id)))
        {
            LogFailure(failure.Scenario, failure.Message, failure.Id, failure.Bot, failure.TraceId);
        }
    }

    public override void OnFinished(RunResult result)
    {
        OnProgress(result);
        var (scenario, verdict, reasons) = (PlanFacts.Title(result.Plan), ResultWords.Of(result.Verdict), string.Join(' ', result.Reasons));
        LogVerdict(scenario, verdict, reasons);

        // Now rather than on disposal, so that a warning about the collector comes before the verdict.
        export.Flush();
    }

    public void Dispose() => export.Dispose();

    [LoggerMessage(LogLevel.Error, "{Scenario} failed: {Error} (failure {FailureId}, bot {Bot}, trace {FailureTraceId})")]
    private partial void LogFailure(string scenario, string error, string failureId, string? bot, string? failureTraceId);

    [LoggerMessage(LogLevel.Information, "{Scenario}: {Verdict}. {Reasons}")]
    private partial void LogVerdict(string scenario, string verdict, string reasons);
}
