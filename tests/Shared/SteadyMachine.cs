using Microsoft.Extensions.DependencyInjection;
using Swarm.Core.Health;
using Swarm.Results;

namespace Swarm.Tests.Shared;

/// <summary>
/// A run whose process is starved or stands still is rightly invalid. A test of something else runs on a machine that never does, as a
/// test of a timeout runs on a fake clock.
/// </summary>
internal static class SteadyMachine
{
    public static void Add(IServiceCollection services) =>
        services.AddSingleton<HealthFilter>(measured => WithoutRealTime(measured) with { Lateness = new() });

    /// <summary>What is left is counted, or is timed on the run's own clock.</summary>
    public static HealthSample WithoutRealTime(HealthSample measured) => measured with
    {
        Cpu = 0,
        GcPauseMs = 0,
        LongestGcPauseMs = 0,
        SuspendedSeconds = 0,
        SuspendedBusySeconds = 0,
        ThreadDelay = new(),
    };
}
