using System.IO.Compression;
using System.Text.Json;

namespace Swarm.Results;

/// <summary>A shard's journal, read a line at a time.</summary>
internal sealed record Journal(string Folder, JournalHeader Header)
{
    public static Journal Open(string folder)
    {
        StoredResult.RequireEndedRun(folder);
        var file = Path.Combine(folder, JournalWriter.FileName);
        if (!File.Exists(file))
        {
            throw new StoredResultException(
                $"\"{folder}\" holds no {JournalWriter.FileName}. Only runs that were started with --shard can be merged.");
        }

        using var lines = LinesOf(folder);
        return Next<JournalHeader>(lines) is { FormatVersion: RunResult.CurrentFormatVersion } header && IsSound(header)
            ? new Journal(folder, header)
            : throw new StoredResultException($"\"{file}\" is damaged, or is from another version of Swarm.");
    }

    /// <summary>
    /// They end at a line that is torn or damaged. The shard's last snapshot is then missing, which makes the merge invalid.
    /// </summary>
    public IEnumerable<JournalEntry> Entries()
    {
        using var lines = LinesOf(Folder);
        lines.ReadLine();
        while (Next<JournalEntry>(lines) is { } entry)
        {
            yield return entry;
        }
    }

    private static bool IsSound(JournalHeader header)
    {
        try
        {
            return header is { Shard.Index: >= 0, Agents.Count: > 0 }
                && header.Shard.Index < header.Shard.Count
                && header.Agents.Distinct().Count() == header.Agents.Count
                && header.Plan.Limits is not null;
        }
        catch (FormatException)
        {
            return false;
        }
    }

    private static StreamReader LinesOf(string folder)
    {
        var file = Path.Combine(folder, JournalWriter.FileName);
        try
        {
            return new(new GZipStream(File.OpenRead(file), CompressionMode.Decompress));
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            throw new StoredResultException($"\"{file}\" cannot be read: {error.Message}");
        }
    }

    private static T? Next<T>(StreamReader lines)
        where T : class
    {
        try
        {
            return lines.ReadLine() is { } line ? JsonSerializer.Deserialize<T>(line, ResultJson.Compact) : null;
        }
        catch (Exception error) when (error is JsonException or InvalidDataException or IOException)
        {
            return null;
        }
    }
}
