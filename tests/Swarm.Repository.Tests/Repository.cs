namespace Swarm.Repository.Tests;

/// <summary>The checkout that the tests were built in.</summary>
internal static class Repository
{
    private static readonly string[] Generated =
        ["bin", "obj", "node_modules", "artifacts", "swarm-results", "TestResults", "BenchmarkDotNet.Artifacts"];

    public static string Root { get; } = FindRoot(new DirectoryInfo(AppContext.BaseDirectory));

    /// <summary>Paths from the root, with forward slashes.</summary>
    public static IEnumerable<string> Files(string pattern, string folder = "") =>
        Directory.EnumerateFiles(Path.Combine(Root, folder), pattern)
            .Select(file => Path.GetRelativePath(Root, file).Replace('\\', '/'))
            .Concat(Directory.EnumerateDirectories(Path.Combine(Root, folder))
                .Select(Path.GetFileName)
                .Where(name => name[0] != '.' && !Generated.Contains(name))
                .SelectMany(name => Files(pattern, Path.Combine(folder, name))));

    public static string Read(string file) => File.ReadAllText(Path.Combine(Root, file));

    private static string FindRoot(DirectoryInfo folder) =>
        folder.GetFiles("Swarm.sln").Length > 0 ? folder.FullName : FindRoot(folder.Parent);
}
