using Swarm.Cluster.Protocol;
using Swarm.Cluster.Tests.Support;
using Swarm.Core.Runs;

namespace Swarm.Cluster.Tests.Silo;

[Parallelizable]
internal sealed class RunGrainTests
{
    private HostedCluster _cluster;
    private IRunGrain _run;

    [OneTimeSetUp]
    public void StartCluster() => _cluster = new HostedCluster();

    [OneTimeTearDown]
    public void StopCluster() => _cluster.Dispose();

    [SetUp]
    public Task OpenRun() => (_run = _cluster.Grains.GetGrain<IRunGrain>(Guid.NewGuid().ToString())).Open(["a", "b"]);

    [Test]
    public async Task A_batch_that_is_sent_twice_is_passed_on_once_and_kept_until_the_controller_confirms_it()
    {
        Dispatch first = new("a", "first"), second = new("a", "second");
        await _run.Report(new AgentReport("a", First: 0, [first]));
        await _run.Report(new AgentReport("a", First: 0, [first, second]));

        Assert.That((await _run.Gather(received: 0)).Dispatches, Is.EqualTo([first, second]));
        Assert.That((await _run.Gather(received: 1)).Dispatches, Is.EqualTo([second]));
    }

    [Test]
    public async Task A_phase_has_finished_when_every_agent_has_finished_it_or_is_lost()
    {
        await _run.Advance(RunPhase.SetUp);
        await _run.Report(new AgentReport("a", First: 0, [], RunPhase.SetUp));
        Assert.That((await _run.Gather(received: 0)).Finished, Is.Null);

        await _run.Report(new AgentReport("b", First: 0, [new Dispatch("b", Loss: "it quit")]));

        Assert.That((await _run.Gather(received: 0)).Finished, Is.EqualTo(RunPhase.SetUp));
        Assert.That((await _run.AwaitOrders("b", version: 0)).Abandoned, Does.Contain("without this agent"));
    }

    [Test]
    public async Task A_silo_that_does_not_hold_the_run_says_so_rather_than_begin_it_anew()
    {
        var unknown = _cluster.Grains.GetGrain<IRunGrain>("never opened");

        Assert.That(await unknown.Report(new AgentReport("a", First: 7, [])), Does.Contain("no longer holds"));
        Assert.That((await unknown.Gather(received: 7)).Abandoned, Does.Contain("no longer holds"));
    }
}
