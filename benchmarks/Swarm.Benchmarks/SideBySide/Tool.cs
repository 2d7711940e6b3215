using Swarm.Benchmarks.Generators;
using Swarm.Benchmarks.Processes;

namespace Swarm.Benchmarks.SideBySide;

/// <summary>A load generator, and its command line for each job: <c>http</c>, <c>ws</c>, <c>wss</c>, <c>grpc</c> and <c>idle</c>.</summary>
/// <param name="Name">What the tables call it.</param>
/// <param name="Jobs">The jobs that it can do.</param>
/// <param name="WarmupSeconds">How long it must make load before it has its full speed.</param>
/// <param name="Command">From the job, the target, the number of users and a scratch folder.</param>
internal sealed record Tool(string Name, string[] Jobs, int WarmupSeconds, Func<string, Uri, int, string, string[]> Command)
{
    /// <summary>Each is ended as soon as it has been measured. This bounds it should the benchmark itself be killed.</summary>
    public const string Lifetime = "900s";

    /// <summary>The compiler shares the one core with the load.</summary>
    public const int DotnetWarmupSeconds = 20;

    private static readonly string Frame = Convert.ToBase64String(PingFrame.Encode());

    public static IReadOnlyList<Tool> All { get; } =
    [
        Agent("Swarm", AppContext.BaseDirectory),
        new("floor", ["ws", "wss"], 2, (_, url, users, _) => [.. Child.Dotnet("Swarm.Benchmarks"), "floor", $"{url}", $"{users}"]),
        new("bare", ["http", "ws", "grpc", "idle"], DotnetWarmupSeconds, (job, url, users, _) =>
            [.. Child.Dotnet("Swarm.Benchmarks"), "bare", job, $"{url}", $"{users}"]),
        new("k6", ["http", "ws", "wss", "grpc", "idle"], 2, (job, url, users, _) =>
        [
            "k6", "run", "--no-usage-report", "--quiet", "--address", "", "--vus", $"{users}", "--duration", Lifetime,
            "-e", $"URL={url}", "-e", $"FRAME={Frame}", "-e", $"IDLE={(job == "idle" ? "1" : "")}",
            "--insecure-skip-tls-verify", Peer($"k6-{(job is "idle" or "wss" ? "ws" : job)}.js"),
        ]),
        new("Locust", ["http", "ws", "idle"], 2, (job, url, users, _) =>
        [
            "locust", "-f", Peer("locust_users.py"), "--headless", "--only-summary", "--users", $"{users}", "--spawn-rate", "2000",
            "--run-time", Lifetime, "--host", $"{url}", "--frame", Frame, char.ToUpperInvariant(job[0]) + job[1..],
        ]),
        new("wrk", ["http"], 1, (_, url, users, _) =>
            ["wrk", "--threads", "1", "--connections", $"{users}", "--duration", Lifetime, $"{url}"]),
    ];

    /// <summary>For a build of Swarm, the folder that holds its sample agents.</summary>
    public string? Build { get; private init; }

    public static Tool Agent(string name, string build) =>
        new(name, ["http", "ws", "wss", "grpc", "idle"], DotnetWarmupSeconds, (job, url, users, folder) =>
        [
            .. Child.Dotnet("Game.Scenarios", build), "run", job switch { "http" => "HttpGet", "idle" => "Idle", _ => "Ping" },
            "--target", $"{url}", "--instances", $"{users}", "--duration", Lifetime, "--out", Path.Combine(folder, $"{Guid.NewGuid():N}"),
            "--insecure",
        ])
        {
            Build = build,
        };

    private static string Peer(string file) => Path.Combine(AppContext.BaseDirectory, "SideBySide", "Peers", file);
}
