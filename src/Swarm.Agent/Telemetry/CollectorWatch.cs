using System.Diagnostics.Tracing;
using System.Globalization;
using Swarm.Abstractions;
using Swarm.Results;

namespace Swarm.Agent.Telemetry;

/// <summary>
/// Reports the first sign of lost telemetry. The SDK tells of failed exports and of full queues only through its event sources.
/// </summary>
internal sealed class CollectorWatch(Action<string> warn) : EventListener
{
    private const string ExporterSource = "OpenTelemetry-Exporter-OpenTelemetryProtocol";
    private const string SdkSource = "OpenTelemetry-Sdk";
    private const int LongestDetail = 200;

    private int _reported;

    public void Report(string detail)
    {
        if (Interlocked.Exchange(ref _reported, 1) == 0)
        {
            warn($"Some telemetry did not reach the OTLP collector; the run's own figures are not affected. {detail}");
        }
    }

    protected override void OnEventSourceCreated(EventSource eventSource)
    {
        if (eventSource.Name is ExporterSource or SdkSource)
        {
            EnableEvents(eventSource, EventLevel.Warning);
        }
    }

    protected override void OnEventWritten(EventWrittenEventArgs eventData)
    {
        var isLoss = eventData.EventSource.Name == ExporterSource
            || eventData.EventName?.Contains("Dropped", StringComparison.Ordinal) == true;
        if (isLoss && eventData is { Level: > EventLevel.LogAlways and <= EventLevel.Warning, Message: { } message })
        {
            var text = string.Format(CultureInfo.InvariantCulture, message, [.. eventData.Payload ?? []]);
            Report(BoundedText.Cut(SafeText.Lines(text)[0], LongestDetail));
        }
    }
}
