namespace Swarm.Core.Blackboard;

/// <summary>Finds and reads a feed's file. It is streamed, so that only the values which the rows need are ever held.</summary>
internal static class FeedFile
{
    public const long MaxBytes = 256 * 1024 * 1024;

    /// <summary>In a process whose feeds were copied from another machine: each copy, by the path that the scenario gives.</summary>
    public static IReadOnlyDictionary<string, FeedCopy>? Copies { get; set; }

    /// <summary>The file, and its path from the folder that it was found from.</summary>
    public static (FileInfo File, string Name) Find(IFeed feed)
    {
        if (Copies?.GetValueOrDefault(feed.Path) is { } copy)
        {
            return (new FileInfo(copy.File), copy.Name);
        }

        string[] folders = [Environment.CurrentDirectory, AppContext.BaseDirectory];
        var folder = Array.Find(folders, folder => File.Exists(Path.Combine(folder, feed.Path)))
            ?? throw new FeedException(feed.Path, Copies is null
                ? $"was not found from {folders[0]} or {folders[1]}. Check the path."
                : "was not copied to this agent's machine. Keep the feed in a field or property of the scenario, where Swarm finds it.");
        var file = Path.GetFullPath(feed.Path, folder);
        return (new FileInfo(file), Path.GetRelativePath(folder, file).Replace('\\', '/'));
    }

    public static FeedRows Read(IFeed feed)
    {
        var (file, name) = Find(feed);
        var binder = new RowBinder(feed.Path, feed.RowType);
        var rows = new FeedRows(name, binder);
        try
        {
            // A spreadsheet that has the file open holds it for writing.
            using var stream = file.Open(FileMode.Open, FileAccess.Read, FileShare.ReadWrite);
            if (stream.Length > MaxBytes)
            {
                throw new FeedException(feed.Path, $"is larger than the limit of {MaxBytes >> 20} MiB. Leave out rows or columns.");
            }

            using var lines = new FeedLines(feed.Path, stream);
            if (file.Extension.ToUpperInvariant() is ".JSONL" or ".NDJSON" or ".JSON"
                || lines.Top.FirstOrDefault(line => !string.IsNullOrWhiteSpace(line)).AsSpan().TrimStart() is ['{', ..])
            {
                JsonLinesFeed.Read(lines, binder, rows);
            }
            else
            {
                CsvFeed.Read(lines, binder, rows);
            }
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or NotSupportedException)
        {
            throw new FeedException(feed.Path, $"cannot be read: {error.Message}");
        }

        rows.Complete();
        return rows.Count > 0 ? rows : throw new FeedException(feed.Path, "has no rows. Add at least one.");
    }
}
