using Swarm.Core.Engine;
using Swarm.Core.Failures;
using Swarm.Core.Statistics;

namespace Swarm.Core.Runs;

/// <summary>Runs the scenarios' <c>BeforeRun</c> and <c>AfterRun</c>, on the first shard only. Its methods block.</summary>
internal sealed class RunHooks(AgentRun agent, IReadOnlyList<ScenarioRun> scenarios)
{
    private static readonly TimeSpan LongestHook = TimeSpan.FromMinutes(10);
    private static readonly TimeSpan Unwinding = TimeSpan.FromSeconds(3);

    private readonly Stack<ScenarioInstance> _begun = new();

    public void BeforeRun()
    {
        foreach (var scenario in scenarios.Where(scenario => scenario.HasHooks && agent.Options.Shard.Index == 0 && !agent.IsStopRequested))
        {
            _begun.Push(new ScenarioInstance(scenario, number: -1));
            if (!Run(_begun.Peek(), FailureStep.BeforeRun))
            {
                agent.Notify(new Notice(NoticeKind.Warning, $"No load was made, because {scenario.Name}.BeforeRun failed.", StopsRun: true));
            }
        }
    }

    /// <summary>For each scenario whose <c>BeforeRun</c> began, even if that failed: there may be something to clean up.</summary>
    public void AfterRun()
    {
        while (_begun.TryPop(out var instance))
        {
            Run(instance, FailureStep.AfterRun);
        }
    }

    private bool Run(ScenarioInstance instance, FailureStep step)
    {
        var clock = agent.Clock;
        var ended = new TaskCompletionSource<bool>();
        using (ExecutionContext.SuppressFlow())
        {
            _ = instance.Host.Scheduler.RunScenario(async () =>
            {
                ended.SetResult(await instance.Run(step, clock.Now));
                agent.Pacer.Wake();
            });
        }

        // Seeding is pointless once the run is stopped, but cleaning up is not.
        WaitFor(() => ended.Task.IsCompleted || (step == FailureStep.BeforeRun && agent.IsStopRequested), LongestHook);
        if (!ended.Task.IsCompleted)
        {
            instance.Cancel(running => running == step);
            WaitFor(() => ended.Task.IsCompleted, Unwinding);
            instance.Abandon();
        }

        return ended.Task is { IsCompleted: true, Result: true };
    }

    private void WaitFor(Func<bool> condition, TimeSpan limit)
    {
        for (var deadline = agent.Clock.Now + agent.Clock.ToTicks(limit); !condition() && agent.Clock.Now < deadline;)
        {
            agent.Pacer.SleepUntil(deadline);
        }
    }
}
