using Swarm.Core.Blackboard;

namespace Swarm;

/// <summary>
/// A data file, such as a list of accounts, whose rows <see cref="IBlackboard.NextRow"/> deals out. Keep it in a field or property of the
/// scenario, and the file is checked before any load.
/// </summary>
/// <typeparam name="T">
/// A row. Its properties are matched to columns whatever their case, spaces and underscores. Each needs a column, unless it is nullable or
/// a constructor parameter with a default.
/// </typeparam>
/// <param name="Path">A CSV or JSON Lines file, looked for from the working folder and then from the program's.</param>
/// <param name="Mode">How rows are dealt.</param>
public sealed record Feed<T>(string Path, FeedMode Mode) : IFeed
    where T : class
{
    Type IFeed.RowType => typeof(T);
}
