using Microsoft.Extensions.DependencyInjection;
using Swarm.Core.Instances;
using Swarm.Core.Scenarios;
using Swarm.Results;

namespace Swarm.Benchmarks.Micro;

/// <summary>The engine's own instances of a scenario, set up beforehand, with statistics and the flight recorder on.</summary>
internal sealed class Instances
{
    private readonly AgentRun _agent;
    private readonly (ScenarioInstance Instance, Func<Task> Iterate)[] _instances;

    public Instances(int count, Func<ScenarioBase> create, Uri? target = null)
    {
        var services = new ServiceCollection()
            .AddSwarmBots()
            .AddSwarmTransport(transport => transport.Target = target)
            .BuildServiceProvider();
        _agent = new AgentRun(services, new RunPlan { Seed = 1, Scenarios = [new("Benchmark", new LoopingPlan())] }, new LoadHostOptions());
        var scenario = new ScenarioRun(_agent, 0, new ScenarioFactory(create().GetType(), create));
        _instances = [.. Enumerable.Range(0, count).Select(number => new ScenarioInstance(scenario, number))
            .Select(instance => (instance, (Func<Task>)(() => instance.Run(FailureStep.Run, _agent.Clock.Now, iteration: 0).AsTask())))];
        RunEverywhere(FailureStep.SetUp);
        _agent.Clock.Start();
    }

    /// <summary>One iteration on every instance.</summary>
    public Task Iterate() =>
        Task.WhenAll(Array.ConvertAll(_instances, static each => each.Instance.Host.Scheduler.RunScenario(each.Iterate)));

    /// <summary>Tears down, and throws if an iteration failed, since the figures would then mean nothing.</summary>
    public void Close()
    {
        RunEverywhere(FailureStep.TearDown);
        (_agent.Services as IDisposable)?.Dispose();
        if (_agent.Failures.Take() is [var failure, ..])
        {
            throw new InvalidOperationException(failure.Message);
        }
    }

    private void RunEverywhere(FailureStep step) => Task.WaitAll(
        _instances.Select(each => each.Instance.Host.Scheduler.RunScenario(() => each.Instance.Run(step, _agent.Clock.Now).AsTask())));
}
