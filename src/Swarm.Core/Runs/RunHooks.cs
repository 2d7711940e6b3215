using Swarm.Abstractions;
using Swarm.Core.Instances;
using Swarm.Results;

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
            var instance = new ScenarioInstance(scenario, number: -1);
            var outcome = Run(instance, FailureStep.BeforeRun);
            if (outcome is not null)
            {
                _begun.Push(instance);
            }

            if (outcome != Outcome.Ok)
            {
                var why = outcome is null ? "blocked its thread, so AfterRun could not run either" : "failed";
                agent.Notify(new Notice(NoticeKind.Warning, $"No load was made, because {scenario.Name}.BeforeRun {why}.", StopsRun: true));
            }
        }
    }

    /// <summary>For each scenario whose <c>BeforeRun</c> ended, even by failing: there may be something to clean up.</summary>
    public void AfterRun()
    {
        while (_begun.TryPop(out var instance))
        {
            Run(instance, FailureStep.AfterRun);
        }
    }

    /// <returns>Null if the hook has blocked its thread.</returns>
    private Outcome? Run(ScenarioInstance instance, FailureStep step)
    {
        var clock = agent.Clock;
        var ended = new TaskCompletionSource<Outcome>();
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

        return ended.Task.IsCompleted ? ended.Task.Result : null;
    }

    private void WaitFor(Func<bool> condition, TimeSpan limit)
    {
        for (var deadline = agent.Clock.Now + agent.Clock.ToTicks(limit); !condition() && agent.Clock.Now < deadline;)
        {
            agent.Pacer.SleepUntil(deadline);
        }
    }
}
