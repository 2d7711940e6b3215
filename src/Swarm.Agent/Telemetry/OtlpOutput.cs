using Microsoft.Extensions.Logging;
using Swarm.Results;

namespace Swarm.Agent.Telemetry;

/// <summary>Feeds the exported metrics, and logs each new cause of failure and the verdict.</summary>
internal sealed partial class OtlpOutput(OtlpExport export) : RunOutput
{
    private readonly ILogger _log = export.CreateLogger("Swarm.Run");
    private readonly HashSet<string> _causes = [];

    public override void OnSecond(RunSecond second) => export.Metrics?.Add(second);

    public override void OnProgress(RunResult soFar)
    {
        foreach (var failure in soFar.Failures.Where(failure => _causes.Add(failure.Id)))
        {
            LogFailure(failure.Scenario, failure.Message, failure.Id, failure.Bot, failure.TraceId);
        }
    }

    public override void OnEnd(RunResult result)
    {
        OnProgress(result);
        var (scenario, verdict, reasons) = (PlanFacts.Title(result.Plan), ResultWords.Of(result.Verdict), string.Join(' ', result.Reasons));
        LogVerdict(scenario, verdict, reasons);

        // Now rather than on disposal, so that a warning about the collector comes before the verdict.
        export.Flush();
    }

    [LoggerMessage(LogLevel.Error, "{Scenario} failed: {Error} (failure {FailureId}, bot {Bot}, trace {FailureTraceId})")]
    private partial void LogFailure(string scenario, string error, string failureId, string? bot, string? failureTraceId);

    [LoggerMessage(LogLevel.Information, "{Scenario}: {Verdict}. {Reasons}")]
    private partial void LogVerdict(string scenario, string verdict, string reasons);
}
