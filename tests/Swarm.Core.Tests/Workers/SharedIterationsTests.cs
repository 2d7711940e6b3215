using System.Collections.Concurrent;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Core.Blackboard;
using Swarm.Core.Tests.Support;
using Swarm.Results;

namespace Swarm.Core.Tests.Workers;

/// <summary>The engine is the first of two agents. What the second does on their blackboard, the test does.</summary>
internal sealed class SharedIterationsTests : EngineFixture
{
    private readonly ConcurrentBag<long> _ran = [];
    private readonly CountingStore _store;

    public SharedIterationsTests()
    {
        Shard = new Shard(0, 2);
        Services.AddSingleton<IBlackboardStore>(_store = new CountingStore(new LocalBlackboardStore(Clock, Shard.Whole)));
    }

    [Test]
    public void An_agent_takes_every_iteration_but_the_first_of_a_peers_instances_if_that_peer_is_never_free()
    {
        var result = Run(Playing(milliseconds: 1000), new LoopingPlan(4) { Iterations = 11 });

        Assert.That(_ran, Is.EquivalentTo(Enumerable.Range(0, 11).Except([1, 3])));
        Assert.That(result.Verdict, Is.EqualTo(Verdict.Passed));
    }

    [Test]
    public void Slow_iterations_are_not_drawn_before_an_instance_is_free_for_them()
    {
        var drawnAtStart = new ConcurrentQueue<long>();
        var script = new Script
        {
            OnRun = async play =>
            {
                await play.Pause(1000);
                drawnAtStart.Enqueue(await Draw(0) - play.Swarm.Iteration);
            },
        };

        Run(script, new LoopingPlan(2) { Iterations = 40 });

        // The counter begins at iteration 2.
        Assert.That(drawnAtStart.Skip(1).ToList(), Has.Count.EqualTo(38).And.All.EqualTo(-1));
    }

    [Test]
    public void Quick_iterations_that_count_on_partners_are_not_drawn_before_an_instance_is_free_for_them()
    {
        var drawnAtStart = new ConcurrentQueue<long>();
        var script = new Script
        {
            OnRun = async play =>
            {
                await play.Swarm.Blackboard.RoundRobinRole(true, false);
                drawnAtStart.Enqueue(await Draw(0) - play.Swarm.Iteration);
            },
        };

        Run(script, new LoopingPlan(2) { Iterations = 200 });

        Assert.That(drawnAtStart.Skip(1).ToList(), Has.Count.EqualTo(198).And.All.EqualTo(-1));
    }

    [Test]
    public void Quick_iterations_are_drawn_many_at_a_time_and_each_runs_once()
    {
        Run(Playing(milliseconds: 0), new LoopingPlan(2) { Iterations = 20_000 });

        Assert.That(_ran.Order(), Is.EqualTo(Enumerable.Range(0, 20_000).Except([1])));
        Assert.That(_store.Draws, Is.LessThan(1000));
    }

    [Test]
    public void An_agent_whose_instances_are_all_busy_stops_once_a_peer_has_taken_the_last_iteration()
    {
        var script = new Script
        {
            OnRun = async play =>
            {
                await Draw(8);
                await play.Swarm.UntilStopping();
            },
        };

        var result = Run(script, new LoopingPlan(2) { Iterations = 10 });

        Assert.That((result.Verdict, result.Iterations.Passed), Is.EqualTo((Verdict.Passed, 1L)));
        Assert.That(result.StartsEndedSeconds, Is.LessThan(1));
    }

    [Test]
    public void A_warm_up_comes_on_top_and_no_number_is_used_twice()
    {
        var result = Run(Plan(Playing(milliseconds: 250), new LoopingPlan(2) { Iterations = 10 }) with { Warmup = Seconds(1) });

        Assert.That(_ran, Is.Unique.And.Count.EqualTo(14));
        Assert.That((result.Warmup.Iterations.Passed, result.Iterations.Passed), Is.EqualTo((4L, 10L)));
    }

    [TestCase(true, "Failed")]
    [TestCase(false, "Passed")]
    public void Instances_that_wait_for_the_end_fail_the_run_only_if_no_peer_can_go_on_either(bool hasPeerStalled, string verdict)
    {
        Step = Seconds(1);
        _store.Send(new AddToCounter("stalled instances of Play", hasPeerStalled ? 1 : 0));
        using var peer = Clock.CreateTimer(state => _ = Draw(8), null, Seconds(200), Timeout.InfiniteTimeSpan);

        var result = Run(new Script { OnRun = play => play.Swarm.UntilStopping() }, new LoopingPlan(2) { Iterations = 10 });

        Assert.That(result.Verdict.ToString(), Is.EqualTo(verdict));
        Assert.That(result.Reasons, hasPeerStalled ? Has.One.Contains("waits for the run to stop") : Is.Empty);
    }

    private Script Playing(double milliseconds) => new()
    {
        OnRun = play =>
        {
            _ran.Add(play.Swarm.Iteration);
            return milliseconds > 0 ? play.Pause(milliseconds) : Task.CompletedTask;
        },
    };

    private async Task<long> Draw(long count) => (await _store.Send(new AddToCounter("iterations of Play", count))).Number;

    private sealed class CountingStore(IBlackboardStore store) : IBlackboardStore
    {
        private int _draws;

        public int Draws => _draws;

        public Task<StoreReply> Send(StoreRequest request)
        {
            Interlocked.Add(ref _draws, request is AddToCounter { Amount: > 0 } ? 1 : 0);
            return store.Send(request);
        }
    }
}
