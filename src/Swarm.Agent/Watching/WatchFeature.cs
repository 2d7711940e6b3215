using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Results;

namespace Swarm.Agent.Watching;

/// <summary><c>--watch</c>: the backend's own metrics, as gauges of the run. The local backend is watched unasked.</summary>
internal sealed class WatchFeature : ISettingsFeature, IOutputFeature
{
    private const string LocalName = "backend";
    private const int MaxEndpoints = 16;
    private const int MaxNamed = 32;

    public IReadOnlyList<Setting> Settings => [WatchSettings.Endpoints, WatchSettings.Metrics];

    public void Check(RunRequest request, Problems problems)
    {
        if (!problems.Refused.Contains(WatchSettings.Endpoints))
        {
            problems.AddRange(ProblemsWith(request));
        }
    }

    public RunOutput? CreateOutput(ActiveRun run)
    {
        var endpoints = run.Request.Settings.Map(WatchSettings.Endpoints)
            .Select(given => new WatchedEndpoint(given.Key, given.Value, NamedOf(given.Key, run.Request))).ToList();
        var isAsked = GaugesNamedIn(run.Request).Any(gauge => gauge.StartsWith(LocalName + " ", StringComparison.Ordinal));

        // Nobody would see the figures of a trial that keeps no files, and a hunt makes hundreds of those.
        if (run.LocalMetrics is { } local && (isAsked || run.Folder is not null) && !endpoints.Exists(other => other.Name == LocalName))
        {
            endpoints.Add(new WatchedEndpoint(LocalName, local, NamedOf(LocalName, run.Request), IsUnasked: !isAsked));
        }

        if (endpoints.Count == 0)
        {
            return null;
        }

        var (client, time) = (new MetricsClient(run.Request.Settings), TimeProvider.System);
        var watch = new BackendWatch([.. endpoints.Select(one => new Scraper(one, client, time, run.Secrets.Redact, Warn))], client, time);
        watch.Start(run.Invocation.Interrupted);
        run.Controller!.ReadBackend = watch.ReadFor;
        run.Controller.ClockStarting += watch.NoteClockStarting;
        return watch;

        void Warn(string text) => run.Report(new Notice(NoticeKind.Warning, text));
    }

    private static IEnumerable<string> ProblemsWith(RunRequest request)
    {
        var given = request.Settings.Map(WatchSettings.Endpoints).Keys.ToList();
        if (given.Exists(name => !WatchSettings.Name().IsMatch(name)))
        {
            yield return "--watch needs a name of up to 40 letters, digits, dots and hyphens, as in api=http://localhost:9100/metrics.";
        }

        List<string> names = [.. given.Union([LocalName])];
        if (given.Count > MaxEndpoints || names.Sum(name => NamedOf(name, request).Count) > MaxNamed)
        {
            yield return $"A run can watch {Figures.Count(MaxEndpoints, "endpoint")}, and {Figures.Count(MaxNamed, "named metric")}.";
        }

        foreach (var gauge in request.Settings.List(WatchSettings.Metrics))
        {
            if (gauge.Split(' ', 2) is not [var name, var metric] || !names.Contains(name) || MetricSelector.Read(metric) is null)
            {
                yield return $"--watch-metric \"{gauge}\" must be the name of a --watch, a space and a metric, "
                    + "like \"api queue_length\" or 'api requests_total{code=\"500\"}'.";
            }
        }

        foreach (var threshold in GaugeThresholds(request).Where(threshold => threshold.Unit != ""))
        {
            if (threshold.Subject.Split(' ')[0] is var name && !names.Contains(name) && !name.Contains('*', StringComparison.Ordinal))
            {
                yield return $"The threshold \"{threshold.Expression}\" has a unit that only a watched gauge takes, and nothing is "
                    + $"watched as {name}. Add --watch {name}=URL, or write a time like 100ms or a plain number.";
            }
        }
    }

    private static IEnumerable<Threshold> GaugeThresholds(RunRequest request) =>
        request.Plan.Limits.Where(threshold => threshold.IsOnGauge);

    // A threshold on a metric names it too.
    private static IEnumerable<string> GaugesNamedIn(RunRequest request) =>
        request.Settings.List(WatchSettings.Metrics).Union(GaugeThresholds(request).Select(threshold => threshold.Subject));

    private static List<MetricSelector> NamedOf(string endpoint, RunRequest request) =>
    [
        .. GaugesNamedIn(request).Select(gauge => gauge.Split(' ', 2))
            .Where(words => words is [var name, var metric] && name == endpoint && !UsualFigures.IsFigure(metric))
            .Select(words => MetricSelector.Read(words[1])).OfType<MetricSelector>(),
    ];
}
