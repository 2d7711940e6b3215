using System.Text.Json;

namespace Swarm.Core.Blackboard;

/// <summary>A feed's rows, all checked. They are kept as JSON, so that each draw gets an object of its own.</summary>
/// <param name="name">The file's path from the folder that it was found from: the same however it was spelled, and on every agent.</param>
/// <param name="rows">The rows, in the file's order.</param>
internal sealed class FeedRows(string name, IReadOnlyList<byte[]> rows)
{
    public string Name => name;

    public int Count => rows.Count;

    public T Get<T>(int row) => JsonSerializer.Deserialize<T>(rows[row], RowBinder.Json)!;
}
