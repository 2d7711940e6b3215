using System.Text.Json;
using Game.Scenarios;

namespace Game.Tests;

/// <summary>What these tests read of a run's <c>result.json</c>.</summary>
internal sealed record RunReport(
    string[] Reasons, RunReport.Counts Iterations, RunReport.Operation[] Operations, RunReport.Backlog[] Backlogs)
{
    public int ExitCode { get; private init; }

    public int ExitCodeApartFromStalls => Stalls.ExitCodeApartFrom(ExitCode, Reasons);

    public Threshold[] Thresholds { get; init; }

    public Operation this[string name] => Operations.Single(operation => operation.Name == name);

    /// <summary>Runs the sample's agent in this process. The command line is split at spaces, and what follows it is not.</summary>
    public static Task<RunReport> Of(GameBackend server, string commandLine, params string[] more) =>
        Of(folder => GameApp.Create().Run(["run", .. commandLine.Split(' '), .. more, "--target", $"{server.WebSocket}", "--out", folder]));

    public static async Task<RunReport> Of(Func<string, Task<int>> runInto)
    {
        var folder = Directory.CreateTempSubdirectory("swarm-game-");
        try
        {
            var exitCode = await runInto(folder.FullName);
            var json = await File.ReadAllTextAsync(Path.Combine(folder.FullName, "result.json"));
            return JsonSerializer.Deserialize<RunReport>(json, JsonSerializerOptions.Web) with { ExitCode = exitCode };
        }
        finally
        {
            folder.Delete(recursive: true);
        }
    }

    internal sealed record Counts(long Started, long Passed, long Failed, long Cancelled);

    internal sealed record Operation(string Kind, string Name, long Count, long Errors, long Expected, long BytesReceived)
    {
        public long? Lost { get; init; }

        public double? TickRate { get; init; }

        public double? LostPercent => 100.0 * Lost / (Lost + Count);
    }

    internal sealed record Threshold(string Status, double? Observed);

    internal sealed record Backlog(
        long Total, long Finished, long Running, long Waiting, long Stuck, double PerMinute, double? SecondsToDrain);
}
