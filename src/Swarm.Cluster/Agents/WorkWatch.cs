using System.ComponentModel;
using System.Diagnostics;
using Swarm.Cluster.Protocol;
using Swarm.Core.Timing;

namespace Swarm.Cluster.Agents;

/// <summary>
/// Vouches for child agents whose processes are using CPU. A collection of garbage halts every thread of an agent, heartbeat included,
/// and a dozen agents on two cores stretch one to many seconds. An agent that was killed or suspended uses none.
/// </summary>
internal sealed class WorkWatch : IDisposable
{
    private readonly CancellationTokenSource _over = new();
    private readonly Task _watching;

    public WorkWatch(IReadOnlyDictionary<string, Process> agents, Action<WorkingAgents> vouch) => _watching = DedicatedThread.Run(() =>
    {
        for (var before = Read(agents); !_over.Token.WaitHandle.WaitOne(Timing.Heartbeat);)
        {
            var now = Read(agents);
            vouch(new WorkingAgents([.. agents.Keys.Where(name => now[name] > before[name])]));
            before = now;
        }
    });

    public void Dispose()
    {
        _over.Cancel();
        _watching.Wait();
        _over.Dispose();
    }

    private static Dictionary<string, TimeSpan?> Read(IReadOnlyDictionary<string, Process> agents) =>
        agents.ToDictionary(agent => agent.Key, agent => CpuOf(agent.Value));

    private static TimeSpan? CpuOf(Process process)
    {
        try
        {
            return process.TotalProcessorTime;
        }
        catch (Exception error) when (error is InvalidOperationException or Win32Exception)
        {
            // It has ended.
            return null;
        }
    }
}
