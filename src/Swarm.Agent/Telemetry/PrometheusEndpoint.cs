using OpenTelemetry;
using OpenTelemetry.Metrics;
using Swarm.Agent.Display;
using Swarm.Agent.Hosting;
using Swarm.Agent.Reports;
using Swarm.Results;

namespace Swarm.Agent.Telemetry;

/// <summary>Serves a run's metrics, and stays up for the scrape that reads the final counts if anything has been scraping.</summary>
internal sealed class PrometheusEndpoint : IDisposable
{
    // Prometheus scrapes once a minute unless it is told otherwise.
    private static readonly TimeSpan LongestWait = TimeSpan.FromSeconds(65);
    private static readonly TimeSpan Slack = TimeSpan.FromSeconds(2);
    private static readonly TimeSpan TimeToSend = TimeSpan.FromSeconds(1);

    private readonly MetricInstruments _metrics = new();
    private readonly ManualResetEventSlim _finalCountsRead = new();
    private readonly Lock _gate = new();
    private readonly MeterProvider _provider;
    private readonly TimeProvider _time;
    private readonly Terminal _terminal;
    private readonly CancellationToken _interrupted;
    private long _lastScrapeAt;
    private TimeSpan? _longestGap;
    private bool _hasFinished;

    public PrometheusEndpoint(ListenAddress address, TimeProvider time, Terminal terminal, CancellationToken interrupted)
    {
        (_time, _terminal, _interrupted, _lastScrapeAt) = (time, terminal, interrupted, time.GetTimestamp());
        _metrics.Meter.CreateObservableGauge("swarm.running", OnScrape, null, "1 while the run goes on, and 0 once its counts are final.");
        _provider = _metrics.AddTo(Sdk.CreateMeterProviderBuilder().ConfigureResource(SwarmResource.Describe))
            .AddPrometheusHttpListener(options =>
            {
                options.ScopeInfoEnabled = false;
                options.ScrapeResponseCacheDurationMilliseconds = 0;
                options.ConfigureHttpListener = (_, listener) => address.ApplyTo(listener);
            })
            .Build();
    }

    public void Add(RunSecond second) => _metrics.Add(second);

    public void MarkFinal()
    {
        lock (_gate)
        {
            _hasFinished = true;
        }
    }

    public void Dispose()
    {
        var patience = TimeToNextScrape();
        if (patience > TimeSpan.Zero)
        {
            _terminal.WriteLine(
                $"Waiting up to {Figures.Seconds(patience.TotalSeconds)} for Prometheus to scrape the final counts.", Tone.Faint);
        }

        if (WaitHandle.WaitAny([_finalCountsRead.WaitHandle, _interrupted.WaitHandle], patience) == 0)
        {
            // The exporter tells when a scrape begins, but not when its answer has left.
            _interrupted.WaitHandle.WaitOne(TimeToSend);
        }

        BoundedDisposal.Try(_provider);
        _metrics.Dispose();
        _finalCountsRead.Dispose();
    }

    private TimeSpan TimeToNextScrape()
    {
        lock (_gate)
        {
            return _hasFinished && _longestGap is { } gap
                ? TimeSpan.FromTicks(Math.Min(LongestWait.Ticks, ((gap * 2) + Slack).Ticks))
                : TimeSpan.Zero;
        }
    }

    private int OnScrape()
    {
        lock (_gate)
        {
            _longestGap = TimeSpan.FromTicks(Math.Max(_longestGap?.Ticks ?? 0, _time.GetElapsedTime(_lastScrapeAt).Ticks));
            _lastScrapeAt = _time.GetTimestamp();
            if (_hasFinished)
            {
                _finalCountsRead.Set();
            }

            return _hasFinished ? 0 : 1;
        }
    }
}
