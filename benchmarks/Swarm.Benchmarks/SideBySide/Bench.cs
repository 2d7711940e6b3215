using System.Diagnostics;
using Swarm.Benchmarks.Processes;

namespace Swarm.Benchmarks.SideBySide;

/// <summary>The settings of one side-by-side run, and the way that it measures a generator.</summary>
/// <param name="Tools">The generators to compare. Ratios are to the first.</param>
/// <param name="Rounds">How many turns each gets.</param>
/// <param name="Warmup">How long a generator makes load before it is measured, which leaves out start-up and compilation.</param>
/// <param name="Window">How long it is measured for.</param>
/// <param name="Folder">For scratch files.</param>
internal sealed record Bench(IReadOnlyList<Tool> Tools, int Rounds, TimeSpan Warmup, TimeSpan Window, string Folder)
{
    public const string GeneratorCore = "0";
    public const string ServerCore = "1";
    public const string BothCores = "0,1";

    public string NewFolder() => Path.Combine(Folder, $"{Guid.NewGuid():N}");

    /// <summary>Holds the generator's CPU time, by the operating system, against the requests that the server counted.</summary>
    public async Task<Work> Measure(Child generator, Func<Task<long>> countRequests)
    {
        await generator.WaitUntil(Rising());
        await Task.Delay(Warmup);
        var (requests, cpu, clock) = (await countRequests(), generator.Cpu, Stopwatch.StartNew());
        await Task.Delay(Window);
        return new Work(await countRequests() - requests, generator.Cpu - cpu, clock.Elapsed);

        // Asking nginx for its count is a request too.
        Func<Task<bool>> Rising()
        {
            long? last = null;
            return async () =>
            {
                var (before, now) = (last, last = await countRequests());
                return now > before + 10;
            };
        }
    }
}

/// <summary>What a generator did in a window.</summary>
internal readonly record struct Work(long Requests, TimeSpan Cpu, TimeSpan Elapsed)
{
    public double MicrosecondsEach => Cpu.TotalMicroseconds / Requests;

    public double PerSecond => Requests / Elapsed.TotalSeconds;
}
