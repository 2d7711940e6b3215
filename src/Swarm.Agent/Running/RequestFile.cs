using System.Text.Json;
using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Agent.Storage;
using Swarm.Results;

namespace Swarm.Agent.Running;

/// <summary><c>run.json</c>: what a run was asked to do, with its secrets hidden. It is written before the load.</summary>
internal static class RequestFile
{
    public const string FileName = ResultFolder.RequestFile;

    private static readonly JsonSerializerOptions Strict = new(ResultJson.Compact) { RespectRequiredConstructorParameters = true };

    /// <summary>Of two runs that were given one folder at the same moment, the second is refused here.</summary>
    public static void Write(string folder, RunRequest hidden) => ResultFolder.Refusing(folder, () =>
        ResultFile.WriteJson(
            Path.Combine(folder, FileName), new Content(RunResult.CurrentFormatVersion, hidden.Plan, hidden.Settings.Values)));

    public static void Withdraw(string folder) => ResultFolder.Refusing(folder, () =>
    {
        Array.ForEach([Checkpoint.FileName, JournalWriter.FileName, FileName], name => File.Delete(Path.Combine(folder, name)));
        if (!Directory.EnumerateFileSystemEntries(folder).Any())
        {
            Directory.Delete(folder);
        }
    });

    /// <exception cref="UsageException">The folder has no such file, or not one that this version can read.</exception>
    public static RunRequest Read(string folder)
    {
        var path = Path.Combine(folder, FileName);
        try
        {
            using var file = File.OpenRead(path);
            var content = JsonSerializer.Deserialize<Content>(file, Strict) ?? throw new JsonException("It is empty.");
            return content.FormatVersion > RunResult.CurrentFormatVersion
                ? throw new UsageException($"\"{path}\" has format version {content.FormatVersion}, which needs a newer Swarm.")
                : new RunRequest(content.Plan, new SettingValues(content.Settings));
        }
        catch (Exception error) when (error is FileNotFoundException or DirectoryNotFoundException)
        {
            throw new UsageException(
                $"\"{folder}\" has no {FileName}. Name the folder of one run, such as one under {ResultFolder.DefaultParent}.");
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or JsonException)
        {
            throw new UsageException($"\"{path}\" cannot be read: {error.Message}");
        }
    }

    private sealed record Content(int FormatVersion, RunPlan Plan, IReadOnlyList<SettingValue> Settings);
}
