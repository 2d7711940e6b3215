using Swarm.Cluster.Agents;
using Swarm.Cluster.Protocol;
using Swarm.Cluster.Tests.Support;
using Swarm.Core.Blackboard;
using Swarm.Core.Tests.Blackboard;

namespace Swarm.Cluster.Tests.Agents;

[Parallelizable]
internal sealed class ClusterBlackboardTests : BlackboardContract
{
    private HostedCluster _cluster;
    private IBlackboardGrain _grain;
    private ClusterBlackboardStore[] _stores;

    [OneTimeSetUp]
    public void StartCluster() => _cluster = new HostedCluster();

    [OneTimeTearDown]
    public void StopCluster() => _cluster.Dispose();

    [TearDown]
    public Task CloseRun() => _grain.Close();

    [Test]
    public async Task A_wait_outlasts_the_response_timeout()
    {
        var (taker, owner) = (NewInstance(), NewInstance());
        var take = taker.Tickets.TryGetTicket<Seat>();

        await Task.Delay(Timing.ResponseTimeout + TimeSpan.FromMilliseconds(200));
        await owner.Tickets.PlaceTicket(new Seat(1));

        Assert.That((await take).Number, Is.EqualTo(1));
    }

    [Test]
    public async Task A_batch_that_is_sent_twice_takes_effect_once_and_gets_the_same_answer()
    {
        var batch = new RequestBatch("1", First: 0, [new AddToCounter("counter n", 1)], Received: 0);

        var (first, again) = (await _grain.Exchange(batch), await _grain.Exchange(batch));

        Assert.That(again.Answers, Is.EqualTo(first.Answers));
        Assert.That(await NewInstance().Board.ReadCounter("n"), Is.EqualTo(1));
    }

    [Test]
    public async Task Two_runs_do_not_see_each_other()
    {
        var other = _cluster.Grains.GetGrain<IBlackboardGrain>("another run");
        await other.Open(["0"]);
        await NewInstance().Board.Increment("n");

        Assert.That((await new ClusterBlackboardStore(other, "0").Send(new AddToCounter("counter n", 0))).Number, Is.Zero);
    }

    [Test]
    public async Task A_lost_agent_s_tickets_are_withdrawn_its_takers_get_no_more_and_what_it_took_is_not_delivered_again()
    {
        var (lost, alive, lostOwner, aliveTaker) = (NewInstance(), NewInstance(), NewInstance(), NewInstance());
        await alive.Tickets.PlaceTicket(new Seat(1));
        await lost.Tickets.TryGetTicket<Seat>().ThrowIfTicketIsNull();
        var waiting = lost.Tickets.TryGetTicket<Seat>();
        await lostOwner.Tickets.PlaceTicket(new Seat(2), key: "left behind");

        await _grain.Drop("0");
        await alive.Tickets.PlaceTicket(new Seat(3));

        await Assert.ThatAsync(() => waiting, Throws.InstanceOf<OperationCanceledException>());
        Assert.That((await aliveTaker.Tickets.TryGetTicket<Seat>()).Number, Is.EqualTo(3));
        Assert.That(await aliveTaker.Tickets.TryGetTicket<Seat>(TimeSpan.Zero, key: "left behind"), Is.Null);
    }

    [Test]
    public async Task When_the_silo_is_lost_waits_are_cancelled_and_the_instance_can_still_end()
    {
        var instance = NewInstance();
        var take = instance.Tickets.TryGetTicket<Seat>();

        _stores[0].Fail("the silo is gone");

        await Assert.ThatAsync(() => take, Throws.TypeOf<RunEndingException>().With.Message.Contains("the silo is gone"));
        await Assert.ThatAsync(() => instance.Board.EndInstance().AsTask(), Throws.Nothing);
    }

    protected override async Task<IBlackboardStore[]> OpenStores(int agents)
    {
        string[] names = [.. Enumerable.Range(0, agents).Select(number => $"{number}")];
        _grain = _cluster.Grains.GetGrain<IBlackboardGrain>(Guid.NewGuid().ToString());
        await _grain.Open(names);
        return _stores = Array.ConvertAll(names, name => new ClusterBlackboardStore(_grain, name));
    }
}
