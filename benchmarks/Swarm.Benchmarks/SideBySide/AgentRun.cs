using System.Text.Json;
using Swarm.Benchmarks.Processes;
using Swarm.Results;

namespace Swarm.Benchmarks.SideBySide;

/// <summary>A run of Swarm that goes on to its end, for the figures that it takes itself.</summary>
internal sealed class AgentRun(string cores, string[] command, Uri target, string folder) : IDisposable
{
    public Child Process { get; } = new(cores, [.. command, "--target", $"{target}", "--out", folder]);

    /// <param name="mustPass">False where the figures of an invalid run are wanted too.</param>
    /// <returns>Its result, and the most memory that it had resident.</returns>
    public async Task<(RunResult Result, long Peak)> Finish(bool mustPass)
    {
        var peak = await Process.Finish(mustPass ? [0] : [0, (int)Verdict.Invalid]);
        var json = await File.ReadAllBytesAsync(Path.Combine(folder, "result.json"));
        return (JsonSerializer.Deserialize<RunResult>(json, ResultJson.Indented)!, peak);
    }

    public void Dispose() => Process.Dispose();
}
