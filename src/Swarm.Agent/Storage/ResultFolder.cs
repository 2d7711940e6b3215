using System.Globalization;
using System.Security.Cryptography;
using Swarm.Agent.Configuration;
using Swarm.Results;

namespace Swarm.Agent.Storage;

/// <summary>Makes a result's folder, and says what is wrong with one.</summary>
internal static class ResultFolder
{
    public const string DefaultParent = "swarm-results";
    public const string RequestFile = "run.json";
    public const string CapacityFile = "capacity.json";

    private const int LongestName = 60;

    /// <summary>Why the folder cannot take a new result, as far as can be seen without writing; null if it can.</summary>
    public static string? ProblemWith(string folder) =>
        File.Exists(folder) ? $"The result folder \"{folder}\" is a file. Give --out another path."
        : new[] { StoredResult.FileName, RequestFile, CapacityFile }.Any(file => Path.Exists(Path.Combine(folder, file)))
            ? $"\"{folder}\" already holds a result, and Swarm never overwrites one. Give --out another folder, or delete that one."
        : null;

    /// <summary>A path under <paramref name="parent"/> that sorts by time, and that runs which start together do not share.</summary>
    public static string NewPath(string parent, string name)
    {
        var time = TimeProvider.System.GetUtcNow().ToString("yyyyMMdd-HHmmss", CultureInfo.InvariantCulture);
        var plain = string.Concat(name.Take(LongestName).Select(letter => char.IsLetterOrDigit(letter) ? letter : '-'));
        return Path.Combine(parent, $"{time}-{plain}-{RandomNumberGenerator.GetHexString(4, lowercase: true)}");
    }

    /// <summary>
    /// Makes the folder, or without a path a new one that is named after <paramref name="name"/>, and gives its full path.
    /// </summary>
    /// <exception cref="UsageException">It holds a result already, or cannot be written.</exception>
    public static string Create(string? path, string name)
    {
        var folder = Path.TrimEndingDirectorySeparator(Path.GetFullPath(path ?? NewPath(DefaultParent, name)));
        if (ProblemWith(folder) is { } problem)
        {
            throw new UsageException(problem);
        }

        Refusing(folder, () =>
        {
            Directory.CreateDirectory(folder);
            using var probe = File.Create(Path.Combine(folder, Path.GetRandomFileName()), bufferSize: 0, FileOptions.DeleteOnClose);
            probe.WriteByte(0);
        });
        return folder;
    }

    /// <summary>Writes what a command has found, once it is too late to refuse. Says why that failed, or null.</summary>
    public static string? TryWriteJson<T>(string path, T value)
    {
        try
        {
            ResultFile.WriteJson(path, value);
            return null;
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            return $"\"{path}\" was not written: {error.Message.TrimEnd('.')}.";
        }
    }

    /// <summary>Turns a failure to write, before the load, into a refusal.</summary>
    public static void Refusing(string folder, Action write)
    {
        try
        {
            write();
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            throw new UsageException(
                $"The result folder \"{folder}\" cannot be written: {error.Message.TrimEnd('.')}. Give --out another one.");
        }
    }

    /// <summary>The path as short as it can be typed from the working directory.</summary>
    public static string Show(string path) =>
        Path.GetRelativePath(Environment.CurrentDirectory, path) is var relative && relative.StartsWith("..", StringComparison.Ordinal)
            ? path
            : relative;
}
