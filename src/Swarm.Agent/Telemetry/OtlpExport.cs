using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Logging;
using OpenTelemetry;
using OpenTelemetry.Logs;
using OpenTelemetry.Metrics;
using OpenTelemetry.Trace;
using Swarm.Abstractions;
using Swarm.Agent.Redaction;
using Swarm.Core.Timing;
using Swarm.Results;

namespace Swarm.Agent.Telemetry;

/// <summary>
/// One process's export of traces, metrics and logs during one run. Its queues are bounded, and so is its wait for the collector.
/// </summary>
internal sealed class OtlpExport : ILoggerProvider
{
    private const int QueuedSpans = 16_384;
    private const int MetricIntervalMs = 5000;

    private readonly CollectorWatch _watch;
    private readonly OpenTelemetrySdk _sdk;
    private readonly int _lastWaitMs;
    private int _flushed;

    public OtlpExport(OtlpSettings settings, Secrets secrets, Action<string> warn)
    {
        (_watch, _lastWaitMs) = (new CollectorWatch(warn), settings.LastWaitMs);
        Metrics = settings.Metrics ? new MetricInstruments() : null;
        _sdk = OpenTelemetrySdk.Create(sdk =>
        {
            sdk.ConfigureResource(SwarmResource.Describe);
            if (settings.Traces)
            {
                sdk.WithTracing(tracing => AddTraces(tracing, settings, secrets));
            }

            if (Metrics is not null)
            {
                sdk.WithMetrics(metrics => Metrics.AddTo(metrics).AddOtlpExporter((_, reader) =>
                    reader.PeriodicExportingMetricReaderOptions.ExportIntervalMilliseconds ??= MetricIntervalMs));
            }

            if (settings.Logs)
            {
                // The run's own filters have had their say before a record gets here.
                sdk.Services.AddLogging(logging => logging.SetMinimumLevel(LogLevel.Trace));
                sdk.WithLogging(
                    logging => logging.AddProcessor(new LogRedactor(secrets)).AddOtlpExporter(),
                    options => options.IncludeFormattedMessage = true);
            }
        });
    }

    public MetricInstruments? Metrics { get; }

    public ILogger CreateLogger(string categoryName) => _sdk.GetLoggerFactory().CreateLogger(categoryName);

    /// <summary>Sends what is left and ends the export. Each signal gets a thread, so that their waits overlap and need no pool.</summary>
    public void Flush()
    {
        if (Interlocked.Exchange(ref _flushed, 1) != 0)
        {
            return;
        }

        Task<bool>[] ending =
        [
            DedicatedThread.Run(() => _sdk.TracerProvider.Shutdown(_lastWaitMs)),
            DedicatedThread.Run(() => _sdk.MeterProvider.Shutdown(_lastWaitMs)),
            DedicatedThread.Run(() => _sdk.LoggerProvider.Shutdown(_lastWaitMs)),
        ];
        if (!Task.WaitAll(ending, _lastWaitMs) || !ending.All(shutdown => shutdown.Result))
        {
            _watch.Report($"It had not taken the last of it {Figures.Milliseconds(_lastWaitMs)} after the run ended.");
        }
    }

    public void Dispose()
    {
        Flush();
        _sdk.Dispose();
        _watch.Dispose();
        Metrics?.Dispose();
    }

    private static void AddTraces(TracerProviderBuilder tracing, OtlpSettings settings, Secrets secrets)
    {
        if (!settings.IsSet("OTEL_TRACES_SAMPLER"))
        {
            tracing.SetSampler(new ParentBasedSampler(new IterationSampler(TimeProvider.System)));
        }

        if (!settings.IsSet("OTEL_BSP_MAX_QUEUE_SIZE"))
        {
            tracing.ConfigureServices(
                services => services.Configure<BatchExportActivityProcessorOptions>(batch => batch.MaxQueueSize = QueuedSpans));
        }

        tracing.AddSource(SwarmTracing.SourceName).AddProcessor(new SpanRedactor(secrets)).AddOtlpExporter();
    }
}
