using System.Reflection;
using OpenTelemetry.Resources;

namespace Swarm.Agent.Telemetry;

/// <summary>Who sends the telemetry.</summary>
internal static class SwarmResource
{
    /// <summary>The agent's own name, unless <c>OTEL_SERVICE_NAME</c> or <c>OTEL_RESOURCE_ATTRIBUTES</c> gives another.</summary>
    public static void Describe(ResourceBuilder resource) => resource
        .AddService(Assembly.GetEntryAssembly()?.GetName().Name ?? "Swarm", serviceInstanceId: Guid.NewGuid().ToString())
        .AddEnvironmentVariableDetector();
}
