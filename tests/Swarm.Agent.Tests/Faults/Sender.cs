using Swarm.Abstractions;

namespace Swarm.Agent.Tests.Faults;

/// <summary>A bot whose requests cross its network and go no further.</summary>
internal sealed class Sender(BotRuntime runtime) : BotClientBase(runtime)
{
    private readonly WireFaults _faults = runtime.GetService<BotWire>().Faults;

    /// <summary>Gives the time that the network added.</summary>
    public Task<TimeSpan> Send(string name)
    {
        var arrived = new TaskCompletionSource<TimeSpan>(TaskCreationOptions.RunContinuationsAsynchronously);
        (_faults ?? Network.Faults).OpenLane()
            .Pass(MessageKind.Request, name, bytes: 1, added => arrived.SetResult(Runtime.Time.GetElapsedTime(0, added)));
        return arrived.Task;
    }
}
