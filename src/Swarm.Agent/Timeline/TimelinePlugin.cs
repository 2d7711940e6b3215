using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Configuration;
using Swarm.Agent.Running;
using Swarm.Core.Engine;
using Swarm.Core.Results;
using static System.FormattableString;

namespace Swarm.Agent.Timeline;

/// <summary><c>--trace</c>: a timeline of every bot, for the Perfetto UI. Each process that hosts instances writes its own.</summary>
internal sealed class TimelinePlugin : RunPlugin
{
    public const string FileName = "trace.json";

    // About 200 bytes each, in memory and in the file.
    private const int DefaultEvents = 250_000;
    private const int MostEvents = 5_000_000;

    public static readonly Setting<bool> Trace =
        Setting.Switch("trace", $"Write {FileName}, a timeline of every bot that ui.perfetto.dev opens.") with { IsTransient = true };

    public static readonly Setting<int?> Events =
        Setting.Count("trace-events", "How many events --trace keeps, from the start of the run. Default: 250000.", max: MostEvents) with { IsTransient = true };

    public override IReadOnlyList<Setting> Settings => [Trace, Events];

    public override void AddServices(IServiceCollection services, RunRequest request)
    {
        if (request.Settings.Get(Trace))
        {
            var capacity = request.Settings.Get(Events) ?? DefaultEvents;
            services.AddSingleton(provider => new TimelineRecorder(provider.GetRequiredService<TimeProvider>(), capacity));
            services.AddSingleton<IInstanceListener>(provider => provider.GetRequiredService<TimelineRecorder>());
        }
    }

    public override RunListener? Listen(ActiveRun run) => run.Folder is { } folder && run.Services?.GetService<TimelineRecorder>() is { } timeline
        ? new TimelineWriter(timeline, Path.Combine(folder, FileName), run.Secrets)
        : null;

    private sealed class TimelineWriter(TimelineRecorder timeline, string file, Secrets secrets) : RunListener
    {
        public override void OnFinished(RunResult result) => ResultFolder.Write(file, output => ChromeTraceWriter.Write(output, timeline, secrets));

        public override IEnumerable<string> Footnotes() => !File.Exists(file) ? []
            : timeline.Omitted == 0 ? [$"Timeline: {ResultFolder.Show(file)}"]
            : [Invariant($"Timeline: {ResultFolder.Show(file)} (the first {timeline.Events.Count:N0} events; {timeline.Omitted:N0} more were over {Events.Flag})")];
    }
}
