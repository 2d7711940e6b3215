using Swarm.Benchmarks.Generators;
using Swarm.Benchmarks.Processes;

namespace Swarm.Benchmarks.SideBySide;

/// <summary>A load generator, and its command line for each job: <c>http</c>, <c>ws</c>, <c>grpc</c> and <c>idle</c>.</summary>
/// <param name="Name">What the tables call it.</param>
/// <param name="Jobs">The jobs that it can do.</param>
/// <param name="Command">From the job, the target, the number of users and a scratch folder.</param>
internal sealed record Tool(string Name, string[] Jobs, Func<string, Uri, int, string, string[]> Command)
{
    /// <summary>Each is ended as soon as it has been measured. This bounds it should the benchmark itself be killed.</summary>
    public const string Lifetime = "900s";

    private static readonly string Frame = Convert.ToBase64String(PingFrame.Encode());

    public static IReadOnlyList<Tool> All { get; } =
    [
        new("Swarm", ["http", "ws", "grpc", "idle"], (job, url, users, folder) =>
        [
            .. Child.Dotnet("Game.Scenarios"), "run", job switch { "http" => "HttpGet", "idle" => "Idle", _ => "Ping" },
            "--target", $"{url}", "--instances", $"{users}", "--duration", Lifetime, "--out", Path.Combine(folder, $"{Guid.NewGuid():N}"),
        ]),
        new("bare .NET", ["http", "ws", "grpc", "idle"], (job, url, users, _) =>
            [.. Child.Dotnet("Swarm.Benchmarks"), "bare", job, $"{url}", $"{users}"]),
        new("k6", ["http", "ws", "grpc", "idle"], (job, url, users, _) =>
        [
            "k6", "run", "--no-usage-report", "--quiet", "--address", "", "--vus", $"{users}", "--duration", Lifetime,
            "-e", $"URL={url}", "-e", $"FRAME={Frame}", "-e", $"IDLE={(job == "idle" ? "1" : "")}",
            Peer($"k6-{(job == "idle" ? "ws" : job)}.js"),
        ]),
        new("Locust", ["http", "ws", "idle"], (job, url, users, _) =>
        [
            "locust", "-f", Peer("locust_users.py"), "--headless", "--only-summary", "--users", $"{users}", "--spawn-rate", "2000",
            "--run-time", Lifetime, "--host", $"{url}", "--frame", Frame, char.ToUpperInvariant(job[0]) + job[1..],
        ]),
        new("wrk", ["http"], (_, url, users, _) =>
            ["wrk", "--threads", "1", "--connections", $"{users}", "--duration", Lifetime, $"{url}"]),
    ];

    private static string Peer(string file) => Path.Combine(AppContext.BaseDirectory, "SideBySide", "Peers", file);
}
