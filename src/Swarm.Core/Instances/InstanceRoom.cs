using Swarm.Results;

namespace Swarm.Core.Instances;

/// <summary>Counts the workers of all of an agent's loads against the number that the agent has room for.</summary>
internal sealed class InstanceRoom(InstanceLimit limit)
{
    private int _taken;

    public InstanceLimit Limit => limit;

    public int Free => limit.Count - Volatile.Read(ref _taken);

    public void Take() => Interlocked.Increment(ref _taken);

    public void Release() => Interlocked.Decrement(ref _taken);
}
