using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Agent.Reports;
using Swarm.Agent.Running;
using Swarm.Results;

namespace Swarm.Agent.Telemetry;

/// <summary><c>--prometheus</c>: the run's metrics, for Prometheus to scrape.</summary>
internal sealed class PrometheusFeature : ISettingsFeature, IOutputFeature
{
    public static readonly Setting<ListenAddress?> Prometheus = ListenAddress.Setting(
        "prometheus", "Serve the run's metrics at /metrics for Prometheus to scrape. Default: 127.0.0.1:9464.", defaultPort: 9464);

    public IReadOnlyList<Setting> Settings => [Prometheus];

    public RunOutput? CreateOutput(ActiveRun run)
    {
        if (run.Request.Settings.Get(Prometheus) is not { } address)
        {
            return null;
        }

        var (endpoint, url) = address.Open(
            Prometheus, at => new PrometheusEndpoint(at, TimeProvider.System, run.Invocation.Terminal, run.Invocation.Interrupted));
        run.Invocation.Terminal.WriteLine($"Metrics: {url}metrics");

        // The last scrape may be a minute away, which is longer than a run waits for its outputs.
        run.Afterwards.Add(endpoint.Dispose);
        return new PrometheusOutput(endpoint);
    }

    private sealed class PrometheusOutput(PrometheusEndpoint endpoint) : RunOutput
    {
        public override void OnSecond(RunSecond second) => endpoint.Add(second);

        public override void OnEnd(RunResult result) => endpoint.MarkFinal();
    }
}
