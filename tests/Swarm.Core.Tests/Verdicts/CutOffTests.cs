using Microsoft.Extensions.DependencyInjection;
using Swarm.Core.Blackboard;
using Swarm.Core.Tests.Support;
using Swarm.Results;

namespace Swarm.Core.Tests.Verdicts;

internal sealed class CutOffTests : EngineFixture
{
    private static readonly LoadPlan TwentyASecond = new RatePlan(20) { Duration = TimeSpan.FromSeconds(3) };

    [TestCase(false)]
    [TestCase(true)]
    public void Iterations_that_the_backend_never_finishes_are_stuck_and_stay_in_the_percentiles(bool endsWithStopping)
    {
        var backend = new FakeBackend(Clock) { Frozen = (1, double.MaxValue) };

        var result = RunWithGrace(new Script { OnRun = play => Poll(play, backend, endsWithStopping) }, TwentyASecond);

        Assert.That((result.Verdict, result.Iterations.Passed), Is.EqualTo((Verdict.Failed, 19L)));
        Assert.That(result.Iterations.Failed, endsWithStopping ? Is.InRange(36, 40) : Is.EqualTo(41));
        Assert.That(result.Failures.Single().Message, Does.Contain("It was stuck").And.Contain("[OpenEnded]"));
        Assert.That(result.Failures.Single().Cases, Is.Not.Empty);
        Assert.That(Row(result, "Play").P90Ms, Is.GreaterThan(1500));
    }

    [TestCase(60, 1)]
    [TestCase(3, 0)]
    public void An_overdue_iteration_is_stuck_if_one_on_another_agent_is(int otherAgentsSeconds, int failed)
    {
        var store = new LocalBlackboardStore(Clock, Shard.Whole);
        store.Send(new RaiseMark("oldest cut-off iteration of Play", Seconds(otherAgentsSeconds).Ticks));
        Services.AddSingleton<IBlackboardStore>(store);
        var script = new Script
        {
            OnRun = play => Task.Delay(Seconds(play.Swarm.Iteration < 2 ? 1 : 1000), Clock, play.Swarm.Cancellation),
        };

        var result = Run(Plan(script, new LoopingPlan { Iterations = 3 }) with { Grace = Seconds(3) });

        Assert.That(result.Iterations, Is.EqualTo(new IterationCounts(3, 2, failed, 1 - failed, 0)));
    }

    [Test]
    public void A_number_of_iterations_that_stuck_instances_never_reach_ends_the_run()
    {
        Step = Seconds(1);
        var backend = new FakeBackend(Clock) { Frozen = (3, double.MaxValue) };

        var result = RunWithGrace(
            new Script { OnRun = play => Poll(play, backend, endsWithStopping: false) }, new LoopingPlan(2) { Iterations = 100 });

        Assert.That(result.Reasons[0], Does.StartWith("Every instance of Play has been stuck for 2 minutes"));
        Assert.That(result.Iterations.Failed, Is.EqualTo(2));
    }

    [Test]
    public void A_scenario_can_declare_that_its_iterations_are_open_ended()
    {
        var backend = new FakeBackend(Clock) { Frozen = (0, double.MaxValue) };
        ScenarioType = typeof(Session);

        var result = RunWithGrace(new Script { OnRun = play => Poll(play, backend, endsWithStopping: false) }, TwentyASecond);

        Assert.That((result.Verdict, result.Iterations.Cancelled, result.Warnings.Count), Is.EqualTo((Verdict.Passed, 60L, 0)));
    }

    [TestCase(false)]
    [TestCase(true)]
    public void Long_sessions_that_the_end_of_the_run_cuts_off_are_cancelled(bool staysUntilStopping)
    {
        var script = new Script
        {
            OnRun = async play =>
            {
                if (play.Swarm.Iteration is 1 or 2 or 3)
                {
                    await (staysUntilStopping ? play.Swarm.UntilStopping() : Task.CompletedTask);
                    await play.Pause(60_000);
                }
            },
        };

        var result = RunWithGrace(script, TwentyASecond);

        Assert.That((result.Verdict, result.Iterations), Is.EqualTo((Verdict.Passed, new IterationCounts(60, 57, 0, 3, 0))));
        Assert.That(Row(result, "Play").MaxMs, Is.LessThan(100));
    }

    [TestCase(double.MaxValue, Verdict.Passed)]
    [TestCase(3.5, Verdict.Failed)]
    public void A_call_that_a_session_sends_as_the_grace_period_ends_is_no_timeout(double frozenFrom, Verdict verdict)
    {
        var backend = new FakeBackend(Clock) { Latency = Seconds(0.35), Frozen = (frozenFrom, double.MaxValue) };
        ScenarioType = typeof(Session);
        var script = new Script
        {
            OnRun = async play =>
            {
                for (var bot = play.NewBot(); ;)
                {
                    await backend.Call(bot);
                }
            },
        };

        var result = RunWithGrace(script, new LoopingPlan(2) { Duration = Seconds(3) });

        var calls = Row(result, "Api/Work");
        Assert.That((result.Verdict, calls.Cancelled + calls.Errors), Is.EqualTo((verdict, 2L)));
    }

    [Test]
    public void The_scenarios_own_deadline_is_a_failure_in_the_grace_period_too()
    {
        var script = new Script
        {
            OnRun = async play =>
            {
                using var patience = new CancellationTokenSource(Seconds(1), Clock);
                await Task.Delay(Seconds(play.Swarm.Iteration == 0 ? 0.5 : 5), Clock, patience.Token);
            },
        };

        Assert.That(RunWithGrace(script, new LoopingPlan(2) { Iterations = 2 }).Iterations, Is.EqualTo(new IterationCounts(2, 1, 1, 0, 0)));
    }

    [TestCase(8, 0, "Passed", 0, 0)]
    [TestCase(7, 0, "Passed", 0, 1)]
    [TestCase(8, 5, "Failed", 3, 3)]
    [TestCase(8, 1000, "Failed", 3, 3)]
    public void A_wait_for_partners_has_failed_if_they_came_late_or_were_still_held(
        int players, int heldSeconds, string verdict, long failed, long cancelled)
    {
        var script = new Script
        {
            OnRun = async play =>
            {
                var tickets = play.Swarm.Blackboard.Tickets;
                if (play.Swarm.Iteration % 2 == 0)
                {
                    await tickets.TryGetTicket<Seat>(Seconds(2)).ThrowIfTicketIsNull();
                    return;
                }

                var held = new FakeBackend(Clock) { Latency = Seconds(play.Swarm.Iteration == 1 ? 1 : heldSeconds) };
                for (var isDone = held.StartJob(); !isDone();)
                {
                    await play.Pause(100);
                }

                await (await tickets.PlaceTicket(new Seat())).WaitUntilTaken(Seconds(2));
            },
        };

        var result = Run(Plan(script, new LoopingPlan(players) { Iterations = players }) with { Grace = Seconds(8) });

        Assert.That(
            (result.Verdict.ToString(), result.Iterations.Failed, result.Iterations.Cancelled), Is.EqualTo((verdict, failed, cancelled)));
    }

    [TestCase(4, 5, "Failed")]
    [TestCase(4, 0, "Passed")]
    [TestCase(5, 0, "Passed")]
    public void A_barrier_has_failed_if_somebody_came_too_late_for_it(int players, int lateSeconds, string verdict)
    {
        var script = new Script
        {
            OnRun = async play =>
            {
                await play.Pause(play.Swarm.Iteration == 0 ? lateSeconds * 1000 : 0);
                await play.Swarm.Blackboard.Barrier("go", 2, Seconds(2));
            },
        };

        Assert.That(Run(script, new LoopingPlan(players) { Iterations = players }).Verdict.ToString(), Is.EqualTo(verdict));
    }

    private async Task Poll(Script play, FakeBackend backend, bool endsWithStopping)
    {
        for (var isDone = backend.StartJob(); !isDone();)
        {
            await (endsWithStopping ? Task.Delay(Step, Clock, play.Swarm.Stopping) : play.Swarm.Think(Step));
        }
    }

    private RunResult RunWithGrace(Script script, LoadPlan load) => Run(Plan(script, load) with { Grace = Seconds(2) });

    private sealed record Seat : SwarmTicketBase;

    [OpenEnded]
    private abstract class Session : ScenarioBase;
}
