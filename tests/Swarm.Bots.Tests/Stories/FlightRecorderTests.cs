using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Time.Testing;
using Swarm.Abstractions;
using Swarm.Bots.Hosting;
using Swarm.Bots.Stories;

namespace Swarm.Bots.Tests.Stories;

public sealed class FlightRecorderTests
{
    private static readonly Operation Call = new(OperationKind.Call, "game.Groups/Invite");
    private static readonly Operation Push = new(OperationKind.Push, "Update");

    private FakeTimeProvider _time;
    private ServiceProvider _services;
    private FlightRecorder _recorder;

    [SetUp]
    public void Create()
    {
        _time = new FakeTimeProvider();
        _services = new ServiceCollection().AddSingleton<TimeProvider>(_time).AddSwarmBots().BuildServiceProvider();
        _recorder = BotEnvironment.Of(_services).CreateRecorder();
    }

    [TearDown]
    public void Dispose() => _services.Dispose();

    [Test]
    public void A_story_tells_steps_in_the_order_in_which_they_happened()
    {
        _recorder.BeginIteration(At(0));
        _recorder.OnStarted(Bot("host"), Call, At(1), "request", 7);
        _recorder.OnFinished(Bot("guest"), new Sample(Push, At(9), At(9)) { Message = "invite" });
        _recorder.OnFinished(Bot("host"), new Sample(Call, At(1), At(5)) { Message = "reply", InjectedDelay = At(3) - At(0) });
        _time.Advance(TimeSpan.FromMilliseconds(13));
        _recorder.OnDisconnected(Bot("host"), "ws-1", unexpected: null);

        var story = _recorder.Tell("Invite#0", new StoryFailure("Expected: 1\n  But was:  0", At(-1), Bot: null), text => text);

        Assert.That(story.Bots, Is.EqualTo(new[] { "host", "guest" }));
        Assert.That(StoryText.Full(story), Is.EqualTo(new[]
        {
            "     1.0 ms  host   sends    game.Groups/Invite request",
            "     5.0 ms  host   reply    game.Groups/Invite (4.0 ms, 3.0 injected) reply",
            "     9.0 ms  guest  push     Update invite",
            "    12.0 ms         FAILED   Expected: 1 But was: 0",
        }));
    }

    [Test]
    public void The_ring_keeps_the_last_steps_and_counts_the_rest()
    {
        Record(1000, operation: Call);

        var story = Tell();

        Assert.That(story.Omitted, Is.EqualTo(936));
        Assert.That(story.Steps.Select(step => step.Message), Is.EqualTo(Enumerable.Range(936, 64).Select(number => $"{number}")));
    }

    [TestCase(3, new[] { "setup", "0" })]
    [TestCase(100, new[] { "0" })]
    public void An_iteration_follows_SetUp_with_nothing_of_the_iterations_before(int earlierSteps, string[] expected)
    {
        _recorder.OnStarted(null, Call, At(0), "setup", 5);
        _recorder.BeginIteration(At(0));
        Record(earlierSteps, bytes: 20, Call);
        _recorder.BeginIteration(At(0));
        Record(1);

        Assert.That(Tell().Steps.Select(step => step.Message), Is.EqualTo(expected));
    }

    [Test]
    public void A_flood_is_summed_up_and_what_came_before_and_between_stays([Values(1, 10)] int bots)
    {
        var players = Enumerable.Range(0, bots).Select(number => Bot($"p{number}")).ToList();
        var input = new Operation(OperationKind.Send, "Input");
        _recorder.BeginIteration(At(0));
        _recorder.OnStarted(players[0], Call, At(0), "login", 500);
        for (var tick = 1; tick <= 300; tick++)
        {
            foreach (var player in players)
            {
                _recorder.OnStarted(player, input, At(tick * 33), $"input {tick}", 10);
                _recorder.OnFinished(player, new Sample(Push, At(tick * 33), At(tick * 33)) { Message = $"{tick}", BytesReceived = 400 });
            }

            if (tick % 100 == 50)
            {
                _recorder.OnFinished(players[0], new Sample(new(OperationKind.Push, "Goal"), At(tick * 33), At(tick * 33)));
            }
        }

        var story = Tell();

        Assert.That(story.Omitted, Is.Zero);
        Assert.That(story.Steps[0].Message, Is.EqualTo("login"));
        Assert.That(story.Steps.Count(step => step.Name == "Goal"), Is.EqualTo(3));
        Assert.That(story.Steps[^1].Message, Is.EqualTo("300"));
        Assert.That(
            story.Steps.First(step => step is { Name: "Update", Bot: "p0" }).Remark,
            Is.EqualTo($"the last of {(bots == 1 ? "296 in 9.735 s, 118,400" : "300 in 9.867 s, 120,000")} bytes in all"));
    }

    [Test]
    public void Calls_that_each_cause_a_push_are_told_whole()
    {
        for (var call = 0; call < 100; call++)
        {
            Record(2, operation: Call);
            Record(1);
        }

        Assert.That(Tell().Steps, Has.Count.EqualTo(64).And.All.Property("Remark").Null);
    }

    [Test]
    public void Of_a_big_message_only_the_size_is_kept()
    {
        Record(1, bytes: 1_000_000);

        Assert.That(Tell().Steps.Single().Message, Is.EqualTo("(1000000 bytes, not kept)"));
    }

    [Test]
    public void Only_the_newest_messages_that_fit_the_budget_are_kept([Values(10, 500)] int count)
    {
        Record(count, bytes: 2000);

        var kept = Tell().Steps.Select(step => step.Message).Where(message => message != "(2000 bytes, not kept)");
        Assert.That(kept, Is.EqualTo(Enumerable.Range(count - 4, 4).Select(number => $"{number}")));
    }

    [Test]
    public void Recording_allocates_nothing_once_the_ring_has_grown()
    {
        var bot = Bot("host");
        Record(64);
        var before = GC.GetAllocatedBytesForCurrentThread();

        for (var i = 0; i < 1000; i++)
        {
            _recorder.BeginIteration(i);
            for (var push = 0; push < 100; push++)
            {
                _recorder.OnFinished(bot, new Sample(Push, i, i));
            }

            _recorder.OnStarted(bot, Call, i, "request", 7);
            _recorder.OnFinished(bot, new Sample(Call, i, i) { Message = "reply" });
        }

        Assert.That(GC.GetAllocatedBytesForCurrentThread() - before, Is.Zero);
    }

    [Test]
    public void Steps_from_many_threads_are_all_counted()
    {
        Parallel.For(0, 8, _ => Record(10_000, bytes: 300));

        var story = Tell();
        Assert.That(story.Steps[0].Remark, Does.StartWith($"the last of 79,992 in"));
    }

    [Test]
    public void A_ticket_names_the_instance_that_placed_it()
    {
        _recorder.OnNote(null, NoteKind.TicketTaken, "SeekGroup", new TicketNote("1", "Groups#7", """{"player":4}"""));

        Assert.That(StoryText.Full(Tell()).Single(), Does.EndWith("""took SeekGroup {"player":4}  <- placed by Groups#7"""));
    }

    [Test]
    public void Text_from_a_server_cannot_drive_the_terminal()
    {
        _recorder.OnFinished(null, new Sample(Call, At(0), At(0), Outcome.Error) { Error = new IOException("a\e[2J\r\nb\u202Ec") });

        Assert.That(StoryText.Brief(Tell()).Single(), Does.EndWith("!! a [2J  b c"));
    }

    private Story Tell() => _recorder.Tell("Invite#0", failure: null, text => text);

    private long At(int milliseconds) => _time.GetTimestamp() + (milliseconds * _time.TimestampFrequency / 1000);

    private BotContext Bot(string name) => new(name, name, 0, _time, null, _recorder);

    private void Record(int pushes, int bytes = 0, Operation operation = null)
    {
        for (var number = 0; number < pushes; number++)
        {
            _recorder.OnFinished(null, new Sample(operation ?? Push, At(0), At(0)) { Message = $"{number}", BytesReceived = bytes });
        }
    }
}
