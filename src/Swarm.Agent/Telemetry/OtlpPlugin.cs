using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Logging;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Running;
using Swarm.Results;

namespace Swarm.Agent.Telemetry;

/// <summary>Exports by OTLP if the <c>OTEL_</c> variables ask for it. If they do not, no OpenTelemetry assembly is even loaded.</summary>
internal sealed class OtlpPlugin(OtlpSettings settings) : RunPlugin
{
    public override void Check(RunRequest request, Problems problems) => settings.Check(problems);

    public override void AddServices(IServiceCollection services, RunRequest request)
    {
        if (settings.Any)
        {
            services.AddSingleton(provider => new OtlpExport(
                settings,
                provider.GetRequiredService<Secrets>(),
                provider.GetService<ActiveRun>() is { } run ? WarnerOf(run) : provider.GetRequiredService<Terminal>().Warn));
            services.AddSingleton<ILoggerProvider>(provider => provider.GetRequiredService<OtlpExport>());
            TerminalLog.Filter<OtlpExport>(services, request.Settings.Get(RunSettings.Log));
        }
    }

    public override void StartServices(IServiceProvider services) => services.GetService<OtlpExport>();

    public override RunListener? Listen(ActiveRun run) => settings.Any
        ? new OtlpListener(run.Services?.GetService<OtlpExport>() ?? new OtlpExport(settings, run.Secrets, WarnerOf(run)))
        : null;

    private static Action<string> WarnerOf(ActiveRun run) => text => run.Report(new Notice(NoticeKind.Warning, text));
}
