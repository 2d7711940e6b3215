using System.Text.Json;
using static System.FormattableString;

namespace Swarm.Results;

/// <summary>Reads the result of an earlier run: its <c>result.json</c>, or the last checkpoint of one that was cut short.</summary>
public static class StoredResult
{
    internal const string FileName = "result.json";

    /// <summary>Reads every path, and refuses with the problems of all of them together.</summary>
    internal static IReadOnlyList<T> ReadAll<T>(IEnumerable<string> paths, Func<string, T> read)
    {
        var (all, problems) = (new List<T>(), new List<string>());
        foreach (var path in paths)
        {
            try
            {
                all.Add(read(path));
            }
            catch (StoredResultException error)
            {
                problems.AddRange(error.Problems);
            }
        }

        return problems.Count == 0 ? all : throw new StoredResultException([.. problems.Distinct()]);
    }

    /// <summary>Reads one run. One that did not finish is never <c>passed</c>.</summary>
    /// <param name="path">A result folder, or a result file.</param>
    /// <exception cref="StoredResultException">There is no result, it is damaged, or its run is still going on.</exception>
    public static RunResult Read(string path)
    {
        RequireEndedRun(FolderOf(path));
        if (File.Exists(path))
        {
            return ReadFile(path);
        }

        return FileIn(path) is { } file
            ? ReadFile(file)
            : throw new StoredResultException(
                $"\"{path}\" holds neither {FileName} nor {Checkpoint.FileName}. Name the folder that a run wrote.");
    }

    /// <summary>Whether the folder holds the result of a run, whole or cut short.</summary>
    internal static bool IsIn(string folder) => FileIn(folder) is not null;

    /// <summary>The folder that the path names, or that holds the file it names.</summary>
    internal static string FolderOf(string path) => File.Exists(path) ? Path.GetDirectoryName(Path.GetFullPath(path))! : path;

    internal static void RequireEndedRun(string folder)
    {
        if (!Directory.Exists(folder))
        {
            throw new StoredResultException($"There is no folder \"{folder}\". Name the folder that a run wrote.");
        }

        if (Checkpoint.IsInUse(folder))
        {
            throw new StoredResultException($"The run in \"{folder}\" is still going on. Wait for it; --dashboard shows a run meanwhile.");
        }
    }

    private static string? FileIn(string folder) =>
        Array.Find([Path.Combine(folder, FileName), Path.Combine(folder, Checkpoint.FileName)], File.Exists);

    private static RunResult ReadFile(string file)
    {
        try
        {
            // Read as text, which also takes a file that a Windows shell has saved again with a byte-order mark or as UTF-16.
            using var document = JsonDocument.Parse(File.ReadAllText(file));
            var version = document.RootElement is { ValueKind: JsonValueKind.Object } root
                && root.TryGetProperty("formatVersion", out var found)
                ? found.ToString()
                : throw new JsonException("It has no formatVersion.");
            if (version != Invariant($"{RunResult.CurrentFormatVersion}"))
            {
                throw new StoredResultException(Invariant(
                    $"\"{file}\" has format version {version}, not {RunResult.CurrentFormatVersion}. Use the Swarm that wrote it."));
            }

            var result = document.Deserialize<RunResult>(ResultJson.Compact)!;
            result = result with { Failures = [.. result.Failures.Select(FailureGroups.WithoutFalseExample)] };

            // A checkpoint's verdict is only that of the figures so far, under whatever name the file has been kept.
            var isJudged = result.IsComplete
                || (result.Verdict is Verdict.Invalid or Verdict.Interrupted && Path.GetFileName(file) != Checkpoint.FileName);
            return isJudged ? result : CutShort(result);
        }
        catch (Exception error) when (error is JsonException or IOException or UnauthorizedAccessException)
        {
            var place = error is JsonException { Path: { } path } && !error.Message.Contains(path, StringComparison.Ordinal)
                ? $" Look near {path}."
                : "";
            throw new StoredResultException($"\"{file}\" cannot be read as a result: {error.Message}{place}");
        }
    }

    private static RunResult CutShort(RunResult result) => result with
    {
        Verdict = Verdict.Interrupted,
        Reasons =
        [
            Invariant($"The run was cut short: its process left no result. These figures end at {result.ElapsedSeconds:#,0} s."),
            .. result.Reasons,
        ],
    };
}
