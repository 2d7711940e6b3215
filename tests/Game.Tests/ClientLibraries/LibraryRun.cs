using Libraries.Scenarios;
using Swarm.Results;

namespace Game.Tests.ClientLibraries;

/// <summary>A run of the library samples' agent in this process, with what it wrote.</summary>
internal sealed record LibraryRun(int ExitCode, RunResult Result, string Stories)
{
    public int ExitCodeApartFromStalls => Stalls.ExitCodeApartFrom(ExitCode, Result.Reasons);

    public string Reasons => string.Join(' ', Result.Reasons);

    public OperationResult this[string name] => Result.Operations.Single(row => row.Name == name);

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
                StoredResult.Read(folder.FullName),
                string.Concat(folder.GetFiles("*.txt", SearchOption.AllDirectories).Select(story => File.ReadAllText(story.FullName))));
        }
        finally
        {
            folder.Delete(recursive: true);
        }
    }

    /// <summary>Each row of a kind with its count, such as <c>lobby/Say 3</c>.</summary>
    public IEnumerable<string> Counts(params OperationKind[] kinds) =>
        Result.Operations.Where(row => kinds.Contains(row.Kind)).Select(row => $"{row.Name} {row.Count}");

    public double InjectedMs(string name) => this[name].InjectedDelays.MinMs.Value;
}
