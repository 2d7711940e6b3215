using Swarm.Agent.Configuration;
using Swarm.Agent.Storage;
using Swarm.Cluster.Security;
using Swarm.Results;

namespace Swarm.Cluster.Ssh.Copying;

/// <summary>Tells a build's own files from what else may lie in its folder.</summary>
internal static class BuildFolder
{
    public const int MaxFiles = 10_000;

    /// <summary>Their paths from the folder, with forward slashes.</summary>
    /// <param name="program">The build.</param>
    /// <param name="config">The run's configuration file. It may hold secrets, and agents get their settings over the link.</param>
    /// <exception cref="UsageException">There are too many.</exception>
    public static List<string> FilesOf(AgentProgram program, string? config)
    {
        var folder = new DirectoryInfo(program.Folder);

        // A single file is often put among unrelated ones, as in a home folder.
        var files = program.IsSingleFile
            ? folder.EnumerateFiles().Where(file => file.Name == program.Name || file.Extension is ".pdb" or ".so" or ".dylib")
            : FilesUnder(folder, program.Name);
        List<string> paths =
        [
            .. files.Where(file => !IsConfiguration(file, config)).Take(MaxFiles + 1)
                .Select(file => Path.GetRelativePath(program.Folder, file.FullName).Replace(Path.DirectorySeparatorChar, '/')),
        ];
        return paths.Count <= MaxFiles ? paths : throw new UsageException(
            $"--ssh copies the program's folder, and \"{program.Folder}\" holds more than {Figures.Count(MaxFiles)} files. "
            + "Publish the program to a folder of its own.");
    }

    // Windows and macOS find a file whatever the case in which it was named.
    private static bool IsConfiguration(FileInfo file, string? config) =>
        file.Name.Equals(ConfigFile.DefaultName, StringComparison.OrdinalIgnoreCase)
        || file.FullName.Equals(config, StringComparison.OrdinalIgnoreCase);

    private static IEnumerable<FileInfo> FilesUnder(DirectoryInfo folder, string program) => folder.EnumerateFileSystemInfos()
        .Where(entry => !entry.Name.StartsWith('.'))
        .SelectMany(entry => entry switch
        {
            DirectoryInfo inner => IsForeign(inner, program) ? [] : FilesUnder(inner, program),
            _ => [(FileInfo)entry],
        });

    // Results, a cluster's key, or another build, such as the "publish" folder that the SDK puts inside this one.
    private static bool IsForeign(DirectoryInfo folder, string program) => folder.Name == ResultFolder.DefaultParent
        || new[] { ResultFolder.RequestFile, ResultFolder.CapacityFile, ClusterKey.KeyFile, $"{program}.runtimeconfig.json" }
            .Any(sign => File.Exists(Path.Combine(folder.FullName, sign)));
}
