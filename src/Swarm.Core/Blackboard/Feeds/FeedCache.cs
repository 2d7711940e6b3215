using System.Collections.Concurrent;
using Swarm.Core.Timing;

namespace Swarm.Core.Blackboard;

/// <summary>
/// Keeps the rows that this process has read, for as long as their file is unchanged. The check before a run, the run itself, and each
/// step of a search for capacity then share one reading.
/// </summary>
internal static class FeedCache
{
    private static readonly ConcurrentDictionary<(string File, Type Row), Reading> Readings = new();

    /// <summary>The rows, at once if they are kept, and otherwise from a thread that is no instance's.</summary>
    public static Task<FeedRows> RowsOf(IFeed feed)
    {
        var file = FeedFile.Find(feed).File;
        var target = file.ResolveLinkTarget(returnFinalTarget: true) as FileInfo ?? file;
        var fresh = new Reading((target.Length, target.LastWriteTimeUtc), new(() => DedicatedThread.Run(() => FeedFile.Read(feed))));
        return Readings.AddOrUpdate(
            (file.FullName, feed.RowType),
            fresh,
            (_, kept) => kept.Version == fresh.Version && !kept.Rows.Value.IsFaulted ? kept : fresh).Rows.Value;
    }

    private sealed record Reading((long Length, DateTime Written) Version, Lazy<Task<FeedRows>> Rows);
}
