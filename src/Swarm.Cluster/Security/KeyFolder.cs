namespace Swarm.Cluster.Security;

/// <summary>Keeps the files of a <see cref="ClusterKey"/> on disk, where only their owner can read the private key.</summary>
internal static class KeyFolder
{
    private const UnixFileMode OwnerOnly = UnixFileMode.UserRead | UnixFileMode.UserWrite;

    /// <summary>Holds the key that one user's silos, agents and controllers share on loopback. Null for a user with no home.</summary>
    public static string? Personal =>
        Environment.GetFolderPath(Environment.SpecialFolder.LocalApplicationData, Environment.SpecialFolderOption.DoNotVerify)
            is { Length: > 0 } data ? Path.Combine(data, "swarm", "cluster-key") : null;

    /// <exception cref="FormatException">The files are missing, damaged, expired or from different sets.</exception>
    public static ClusterKey Read(string folder)
    {
        try
        {
            return new ClusterKey(ClusterKey.FileNames.ToDictionary(name => name, name => File.ReadAllText(Path.Combine(folder, name))));
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or ArgumentException)
        {
            throw new FormatException($"\"{folder}\" is not a folder that cluster-key made: {error.Message}");
        }
        catch (FormatException error)
        {
            throw new FormatException($"\"{folder}\" {error.Message}");
        }
    }

    /// <summary>Reads a key that nobody was asked to make, and makes it if this is its first use.</summary>
    /// <exception cref="FormatException">It cannot be made or read, or it is not private.</exception>
    public static ClusterKey ReadOrCreate(string folder)
    {
        try
        {
            if (!Directory.Exists(folder))
            {
                Create(folder);
            }

            return OperatingSystem.IsWindows() || (File.GetUnixFileMode(Path.Combine(folder, ClusterKey.KeyFile)) & ~OwnerOnly) == 0
                ? Read(folder)
                : throw new FormatException($"\"{folder}\" holds a key that other users may have read.");
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            throw new FormatException($"\"{folder}\" cannot be used: {error.Message}");
        }
    }

    public static void Write(string folder, IReadOnlyDictionary<string, string> files)
    {
        Directory.CreateDirectory(folder);
        foreach (var (name, text) in files)
        {
            var options = new FileStreamOptions { Mode = FileMode.CreateNew, Access = FileAccess.Write };
            if (name == ClusterKey.KeyFile && !OperatingSystem.IsWindows())
            {
                options.UnixCreateMode = OwnerOnly;
            }

            using var writer = new StreamWriter(Path.Combine(folder, name), options);
            writer.WriteLine(text);
        }
    }

    // A silo and its agents may start at the same moment. Each makes a key apart, and the first to rename its folder wins.
    private static void Create(string folder)
    {
        var draft = $"{folder}-{Guid.NewGuid():N}";
        if (!OperatingSystem.IsWindows())
        {
            Directory.CreateDirectory(draft, OwnerOnly | UnixFileMode.UserExecute);
        }

        Write(draft, ClusterKey.CreateLasting().Files);
        try
        {
            Directory.Move(draft, folder);
        }
        catch (IOException) when (Directory.Exists(folder))
        {
            Directory.Delete(draft, recursive: true);
        }
    }
}
