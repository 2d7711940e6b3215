using Grpc.Core;
using Swarm.Core.Tests.Support;
using Swarm.Results;

namespace Swarm.Core.Tests.Failures;

internal sealed class WaitErrorTests : EngineFixture
{
    private static readonly TimeSpan Brief = Seconds(0.1);

    private static readonly Dictionary<string, Func<Script, PlainBot, Task>> MustSucceed = new()
    {
        ["ThrowIfTimeout"] = (_, bot) => Listen(bot).ThrowIfTimeout(),
        ["ThrowIfTimeout, late"] = async (play, bot) =>
        {
            var armed = Listen(bot);
            await play.Pause(200);
            await armed.ThrowIfTimeout();
        },
        ["Event"] = async (_, bot) => GC.KeepAlive((await Listen(bot)).Event),
        ["WaitUntil"] = (_, bot) => bot.WaitUntil(() => false, Brief),
        ["ThrowIfTicketIsNull"] = (play, _) => play.Swarm.Blackboard.Tickets.TryGetTicket<Seat>(Brief).ThrowIfTicketIsNull(),
        ["ThrowIfTicketIsNull, a look"] = (play, _) =>
            play.Swarm.Blackboard.Tickets.TryGetTicket<Seat>(TimeSpan.Zero).ThrowIfTicketIsNull(),
        ["WaitUntilTaken"] = async (play, _) => await (await play.Swarm.Blackboard.Tickets.PlaceTicket(new Seat())).WaitUntilTaken(Brief),
        ["Barrier"] = (play, _) => play.Swarm.Blackboard.Barrier("gate", 2, Brief),
    };

    private static IEnumerable<string> Waits => MustSucceed.Keys;

    [Test]
    public void A_wait_that_had_to_succeed_fails_the_run_though_it_is_caught([ValueSource(nameof(Waits))] string wait)
    {
        var result = RunFirst(play => Catch(MustSucceed[wait](play, play.NewBot())));

        Assert.That((result.Verdict, result.Iterations.Passed, result.Failures.Single().Count), Is.EqualTo((Verdict.Failed, 2L, 1L)));
        Assert.That((TheWait(result).Count, TheWait(result).Errors), Is.EqualTo((1L, 1L)));
    }

    [Test]
    public void Expected_silence_is_no_error([ValueSource(nameof(Waits))] string wait)
    {
        var result = RunFirst(async play =>
        {
            var bot = play.NewBot();
            using var pushes = bot.ExpectSilence();
            using var partners = play.Swarm.Blackboard.ExpectSilence();
            await play.Swarm.Instrumentation.CreateScope("Ask").Run(() => MustSucceed[wait](play, bot)).ContinueWith(
                ended => Assert.That(ended.Exception?.InnerException, Is.TypeOf<WaitTimeoutException>()), TaskScheduler.Current);
        });

        Assert.That((result.Verdict, TheWait(result).Errors, Row(result, "Ask").Errors), Is.EqualTo((Verdict.Passed, 0L, 0L)));
    }

    [TestCase("ThrowIfTimeout")]
    [TestCase("WaitUntil")]
    public void A_wait_that_had_to_succeed_fails_the_run_though_it_is_never_awaited(string wait)
    {
        var result = RunFirst(play =>
        {
            _ = MustSucceed[wait](play, play.NewBot());
            return play.Pause(300);
        });

        Assert.That((result.Verdict, TheWait(result).Timeouts), Is.EqualTo((Verdict.Failed, 1L)));
    }

    [Test]
    public void A_timeout_that_fails_its_iteration_is_one_failure() =>
        Assert.That(RunFirst(play => Listen(play.NewBot()).ThrowIfTimeout()).Failures.Single().Step, Is.EqualTo(FailureStep.Run));

    [TestCase("Until(late) errors < 30%", true)]
    [TestCase("Play errors < 30%", true)]
    [TestCase("Until(late) errors < 20%", false)]
    public void A_threshold_allows_a_share_of_timeouts(string threshold, bool passes)
    {
        var script = new Script { OnRun = play => Catch(play.NewBot().WaitUntil(() => play.Swarm.Iteration != 1, Brief, "late")) };
        var result = Run(script, new LoopingPlan { Iterations = 4 }, threshold);

        Assert.That(result.Verdict, Is.EqualTo(passes ? Verdict.Passed : Verdict.Failed), string.Join(' ', result.Reasons));
    }

    [Test]
    public void A_question_that_times_out_is_no_error_and_keeps_its_time([Values] bool forTicket)
    {
        var result = RunFirst(play => forTicket ? play.Swarm.Blackboard.Tickets.TryGetTicket<Seat>(Brief) : Listen(play.NewBot()));

        Assert.That((result.Verdict, TheWait(result).Errors, TheWait(result).Expected), Is.EqualTo((Verdict.Passed, 0L, 1L)));
        Assert.That(TheWait(result).P50Ms, Is.GreaterThan(99));
    }

    [Test]
    public void The_loser_of_a_race_is_cut_off_by_its_iteration_s_end_and_keeps_its_time()
    {
        var result = RunFirst(play => Task.WhenAny(play.NewBot().WaitUntil(() => false), play.Pause(300)));

        Assert.That((result.Verdict, TheWait(result).Cancelled), Is.EqualTo((Verdict.Passed, 1L)));
        Assert.That(TheWait(result).P50Ms, Is.GreaterThan(297));
    }

    [Test]
    public void A_stream_that_is_not_accepted_in_time_is_an_error_if_its_start_is_awaited([Values] bool awaited)
    {
        Step = Seconds(1);
        var result = RunFirst(async play =>
        {
            var call = new AsyncServerStreamingCall<string>(
                new SilentStream(), new TaskCompletionSource<Metadata>().Task, null, null, () => { });
            var started = new StreamSubscription<string>(play.NewBot().Runtime).Start((_, _) => call, "request");
            await (awaited ? Catch(started) : play.Pause(12_000));
        });

        Assert.That((result.Verdict, result.Iterations.Passed), Is.EqualTo((awaited ? Verdict.Failed : Verdict.Passed, 2L)));
    }

    private static Task<WaitResult<string>> Listen(PlainBot bot) =>
        new StreamSubscription<string>(bot.Runtime).ListenOnceUntil(_ => true, Brief);

    private static OperationResult TheWait(RunResult result) => result.Operations.Single(row => row.Kind == OperationKind.Wait);

    private static async Task Catch(Task wait)
    {
        try
        {
            await wait;
        }
        catch (WaitTimeoutException)
        {
            // What the run makes of this is what is tested.
        }
    }

    // The run must outlast the iteration: at its end, a wait for partners is cancelled rather than failed.
    private RunResult RunFirst(Func<Script, Task> run) => Run(
        new Script { OnRun = play => play.Swarm.Iteration == 0 ? run(play) : Task.CompletedTask }, new LoopingPlan { Iterations = 2 });

    private sealed record Seat : SwarmTicketBase;

    private sealed class SilentStream : IAsyncStreamReader<string>
    {
        public string Current => null;

        public Task<bool> MoveNext(CancellationToken cancellationToken) => new TaskCompletionSource<bool>().Task;
    }
}
