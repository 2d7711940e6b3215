using System.Reflection;
using System.Text;
using System.Text.Unicode;

namespace Swarm.Core.Blackboard;

/// <summary>Finds, decodes and reads a feed's file.</summary>
internal static class FeedFile
{
    public const long MaxBytes = 256 * 1024 * 1024;

    private const BindingFlags Members =
        BindingFlags.Instance | BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

    /// <summary>What is wrong with the feeds that <paramref name="scenario"/> keeps in its fields and properties.</summary>
    public static IEnumerable<string> Check(ScenarioBase scenario)
    {
        var feeds = new List<object?>();
        for (var type = scenario.GetType(); type is not null; type = type.BaseType)
        {
            feeds.AddRange(type.GetFields(Members).Where(field => IsFeed(field.FieldType)).Select(field => field.GetValue(scenario)));
            feeds.AddRange(type.GetProperties(Members).Where(one => IsFeed(one.PropertyType)).Select(one => one.GetValue(scenario)));
        }

        return feeds.OfType<IFeed>().Distinct().Select(ProblemWith).OfType<string>();
    }

    public static FeedRows Read(IFeed feed)
    {
        string[] folders = [Environment.CurrentDirectory, AppContext.BaseDirectory];
        var folder = Array.Find(folders, folder => File.Exists(Path.Combine(folder, feed.Path)))
            ?? throw new FeedException(feed.Path, $"was not found from {folders[0]} or {folders[1]}. Check the path.");
        var file = Path.GetFullPath(feed.Path, folder);
        var text = Decode(feed.Path, Load(feed.Path, file));
        var binder = new RowBinder(feed.Path, feed.RowType);
        var isJson = Path.GetExtension(file).ToUpperInvariant() is ".JSONL" or ".NDJSON" or ".JSON"
            || text.AsSpan().TrimStart() is ['{', ..];
        var rows = isJson ? JsonLinesFeed.Read(text, binder) : CsvFeed.Read(text, binder);
        return rows.Count > 0
            ? new FeedRows(Path.GetRelativePath(folder, file).Replace('\\', '/'), rows)
            : throw new FeedException(feed.Path, "has no rows. Add at least one.");
    }

    private static bool IsFeed(Type type) => type.IsAssignableTo(typeof(IFeed));

    private static string? ProblemWith(IFeed feed)
    {
        try
        {
            Read(feed);
            return null;
        }
        catch (FeedException error)
        {
            return error.Message;
        }
    }

    private static byte[] Load(string path, string file)
    {
        try
        {
            // A spreadsheet that has the file open holds it for writing.
            using var stream = new FileStream(file, FileMode.Open, FileAccess.Read, FileShare.ReadWrite);
            if (stream.Length > MaxBytes)
            {
                throw new FeedException(path, $"is larger than the limit of {MaxBytes >> 20} MiB. Leave out rows or columns.");
            }

            var bytes = new byte[stream.Length];
            stream.ReadExactly(bytes);
            return bytes;
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or NotSupportedException)
        {
            throw new FeedException(path, $"cannot be read: {error.Message}");
        }
    }

    private static string Decode(string path, byte[] bytes)
    {
        var encoding = bytes switch
        {
            [0x50, 0x4B, 3, 4, ..] or [0xD0, 0xCF, 0x11, 0xE0, ..] or [0x1F, 0x8B, ..] =>
                throw new FeedException(path, "is a workbook or an archive, not text. Save it as \"CSV UTF-8\"."),
            [0xFF, 0xFE, 0, 0, ..] => Encoding.UTF32,
            [0xFF, 0xFE, ..] or [not 0, 0, ..] => Encoding.Unicode,
            [0xFE, 0xFF, ..] or [0, not 0, ..] => Encoding.BigEndianUnicode,
            _ => Encoding.UTF8,
        };
        var text = encoding.GetString(bytes);
        if (encoding == Encoding.UTF8 && !Utf8.IsValid(bytes))
        {
            // The bytes do not say which code page it is, and a guess would log in with the wrong name.
            var line = text.AsSpan(0, text.IndexOf('\uFFFD', StringComparison.Ordinal)).Count('\n') + 1;
            throw new FeedException(path, line, "the text is not UTF-8. Save the file as \"CSV UTF-8\" or as UTF-16.");
        }

        // Files that were joined have a byte-order mark in the middle, and DOS tools end one with Ctrl-Z.
        return text.Replace("\uFEFF", "", StringComparison.Ordinal).TrimEnd('\u001A', '\0');
    }
}
