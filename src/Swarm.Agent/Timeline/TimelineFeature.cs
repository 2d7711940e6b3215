using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Core.Instances;
using Swarm.Results;

namespace Swarm.Agent.Timeline;

/// <summary><c>--trace</c>: a timeline of every bot, for the Perfetto UI. Each process that hosts instances writes its own.</summary>
internal sealed class TimelineFeature : ISettingsFeature, IServicesFeature, IOutputFeature, ISummaryFeature
{
    public const string FileName = "trace.json";

    private const int DefaultEvents = 250_000;

    public static readonly Setting<bool> Trace =
        Setting.Switch("trace", $"Write {FileName}, a timeline of every bot that ui.perfetto.dev opens.") with { IsTransient = true };

    public static readonly Setting<int?> Events = Setting.Count(
        "trace-events", "How many of the run's first events --trace keeps. Default: 250000.", max: TimelineRecorder.MaxEvents)
        with
    { IsTransient = true };

    public IReadOnlyList<Setting> Settings => [Trace, Events];

    public void AddServices(IServiceCollection services, RunRequest request)
    {
        if (request.Settings.Get(Trace))
        {
            var capacity = request.Settings.Get(Events) ?? DefaultEvents;
            services.AddSingleton(provider => new TimelineRecorder(provider.GetRequiredService<TimeProvider>(), capacity));
            services.AddSingleton<IInstanceListener>(provider => provider.GetRequiredService<TimelineRecorder>());
            services.AddSingleton(provider => ActivatorUtilities.CreateInstance<TimelineWriter.OnDisposal>(provider));
        }
    }

    public void StartServices(IServiceProvider services)
    {
        if (services.GetService<TimelineFile>() is not null)
        {
            services.GetService<TimelineWriter.OnDisposal>();
        }
    }

    public RunOutput? CreateOutput(ActiveRun run) => WriterOf(run);

    public IEnumerable<string> Footnotes(ActiveRun run) => WriterOf(run)?.Footnotes() ?? [];

    private static TimelineWriter? WriterOf(ActiveRun run)
    {
        var agent = run.Request.Settings.Get(GeneralSettings.Shard)?.Index ?? 0;
        return run.Folder is { } folder && run.Services?.GetService<TimelineRecorder>() is { } timeline
            ? new TimelineWriter(timeline, new TimelineFile(Path.Combine(folder, FileName), agent), run.Secrets)
            : null;
    }
}
