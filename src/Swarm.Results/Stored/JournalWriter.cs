using System.IO.Compression;
using System.Text.Json;

namespace Swarm.Results;

/// <summary>
/// Writes a shard's snapshots as gzipped JSON lines. Merging needs them: percentiles over time and thresholds on windows cannot be made
/// from the shards' results. Each line is flushed, so a shard that is killed loses less than a second.
/// </summary>
internal sealed class JournalWriter : IDisposable
{
    public const string FileName = "snapshots.jsonl.gz";

    private readonly GZipStream _output;

    public JournalWriter(string folder, JournalHeader header)
    {
        _output = new GZipStream(File.Create(Path.Combine(folder, FileName)), CompressionLevel.Optimal);
        Append(header);
    }

    public void Add(IntervalSnapshot snapshot) => Append(new JournalEntry(snapshot));

    public void Add(Notice notice) => Append(new JournalEntry(Notice: notice));

    public void Add(PlanChange change) => Append(new JournalEntry(Change: change));

    public void Dispose() => _output.Dispose();

    private void Append<T>(T line)
    {
        _output.Write([.. JsonSerializer.SerializeToUtf8Bytes(line, ResultJson.Compact), (byte)'\n']);
        _output.Flush();
    }
}
