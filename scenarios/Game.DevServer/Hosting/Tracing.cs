using OpenTelemetry;
using OpenTelemetry.Resources;
using OpenTelemetry.Trace;

namespace Game.DevServer.Hosting;

/// <summary>Exports handler and grain spans by OTLP, as children of the caller's span. Without an endpoint it costs nothing.</summary>
public static class Tracing
{
    public static bool IsWanted => IsSet("OTEL_EXPORTER_OTLP_ENDPOINT") || IsSet("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT");

    public static TracerProvider? Start() => !IsWanted ? null : Sdk.CreateTracerProviderBuilder()
        .ConfigureResource(resource => resource.AddService("Game.DevServer").AddEnvironmentVariableDetector())
        // The caller decides what is sampled, so timers and the silo's own work leave no stray traces.
        .SetSampler(new ParentBasedSampler(new AlwaysOffSampler()))
        .AddSource("Swarm*", "Microsoft.AspNetCore", "Microsoft.Orleans.Application")
        .AddOtlpExporter()
        .Build();

    private static bool IsSet(string variable) => !string.IsNullOrEmpty(Environment.GetEnvironmentVariable(variable));
}
