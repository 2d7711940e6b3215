using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Logging;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Hosting;
using Swarm.Agent.Planning;
using Swarm.Agent.Redaction;
using Swarm.Agent.Running;
using Swarm.Results;

namespace Swarm.Agent.Telemetry;

/// <summary>Exports by OTLP if the <c>OTEL_</c> variables ask for it. If they do not, no OpenTelemetry assembly is even loaded.</summary>
internal sealed class OtlpFeature(OtlpSettings settings) : ISettingsFeature, IServicesFeature, IOutputFeature
{
    /// <summary>None: the standard variables are all that it reads.</summary>
    public IReadOnlyList<Setting> Settings => [];

    public void Check(RunRequest request, Problems problems) => settings.Check(problems);

    public void AddServices(IServiceCollection services, RunRequest request)
    {
        if (settings.Any)
        {
            services.AddSingleton(provider => new OtlpExport(
                settings,
                provider.GetRequiredService<Secrets>(),
                provider.GetService<ActiveRun>() is { } run ? WarnerOf(run) : provider.GetRequiredService<Terminal>().Warn));
            services.AddSingleton<ILoggerProvider>(provider => provider.GetRequiredService<OtlpExport>());
            TerminalLog.Filter<OtlpExport>(services, request.Settings.Get(GeneralSettings.Log));
        }
    }

    public void StartServices(IServiceProvider services) => services.GetService<OtlpExport>();

    public RunOutput? CreateOutput(ActiveRun run) =>
        settings.Any ? new OtlpOutput(run.Services?.GetService<OtlpExport>() ?? ControllersOwnExport(run)) : null;

    private OtlpExport ControllersOwnExport(ActiveRun run)
    {
        var export = new OtlpExport(settings, run.Secrets, WarnerOf(run));
        run.Afterwards.Add(() => BoundedDisposal.Try(export));
        return export;
    }

    private static Action<string> WarnerOf(ActiveRun run) => text => run.Report(new Notice(NoticeKind.Warning, text));
}
