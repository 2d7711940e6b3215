namespace Swarm.Results;

/// <summary>One agent's part of a run: number <paramref name="Index"/>, from 0, of <paramref name="Count"/>.</summary>
internal readonly record struct Shard(int Index, int Count)
{
    public static Shard Whole => new(0, 1);
}
