namespace Swarm.Core.Blackboard;

/// <summary>A <see cref="Feed{T}"/> of any row type.</summary>
internal interface IFeed
{
    string Path { get; }

    Type RowType { get; }
}
