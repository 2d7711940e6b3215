using System.Text.Json.Nodes;
using Libraries.Scenarios;

namespace Game.Tests.ClientLibraries;

/// <summary>A run of the library samples' agent in this process, with what it wrote.</summary>
internal sealed record LibraryRun(int ExitCode, JsonNode Result, string Stories)
{
    public string Reasons => string.Join(' ', Result["reasons"]!.AsArray().Select(reason => (string)reason));

    public JsonNode this[string name] => Result["operations"]!.AsArray().Single(row => (string)row["name"] == name);

    /// <summary>The command line is split at spaces.</summary>
    public static async Task<LibraryRun> Of(Uri target, string commandLine, Func<SwarmApp, SwarmApp> configure = null)
    {
        var folder = Directory.CreateTempSubdirectory("swarm-library-");
        try
        {
            var app = configure?.Invoke(LibrariesApp.Create()) ?? LibrariesApp.Create();
            var exitCode = await app.Run(["run", .. commandLine.Split(' '), "--target", $"{target}", "--out", folder.FullName]);
            return new LibraryRun(
                exitCode,
                JsonNode.Parse(await File.ReadAllTextAsync(Path.Combine(folder.FullName, "result.json"))),
                string.Concat(folder.GetFiles("*.txt", SearchOption.AllDirectories).Select(story => File.ReadAllText(story.FullName))));
        }
        finally
        {
            folder.Delete(recursive: true);
        }
    }

    /// <summary>Each row of a kind with its count, such as <c>lobby/Say 3</c>.</summary>
    public IEnumerable<string> Counts(params string[] kinds) => Result["operations"]!.AsArray()
        .Where(row => kinds.Contains((string)row["kind"])).Select(row => $"{row["name"]} {row["count"]}");

    public double InjectedMs(string name) => (double)this[name]["injectedMeanMs"];
}
