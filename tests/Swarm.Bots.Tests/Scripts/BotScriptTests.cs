using Grpc.Core;
using Swarm.Abstractions;
using Swarm.Bots.Scripts;

namespace Swarm.Bots.Tests.Scripts;

public sealed class BotScriptTests
{
    private static readonly TimeSpan Instant = TimeSpan.FromMilliseconds(1);

    [Test]
    public async Task A_script_and_its_bots_share_one_scheduler()
    {
        var count = 0;

        var (exit, output) = await Run("--target ws://game --seed=7", script => Task.WhenAll(Enumerable.Range(0, 50).Select(async _ =>
        {
            var bot = script.Spawn<Listener>();
            await Task.Yield();
            BotScript.Check(await bot.Runtime.Do(() => TaskScheduler.Current) == TaskScheduler.Current);
            count++;
        })));

        Assert.That((exit, output.Trim(), count), Is.EqualTo((0, "Passed 1 of 1, with --seed 7.", 50)));
    }

    [Test]
    public async Task Tries_stop_at_the_first_failure_which_names_its_line()
    {
        var tries = 0;

        var (exit, output) = await Run("--target ws://game --tries 5", async _ =>
        {
            await Task.Yield();
            BotScript.Check(++tries < 3);
        });

        Assert.That((exit, tries), Is.EqualTo((1, 3)));
        Assert.That(output, Does.Match(@"FAILED +Check failed: \+\+tries < 3 \(BotScriptTests.cs:\d+\)\s+Failed on try 3 of 5"));
    }

    [Test]
    public async Task A_seed_repeats_the_random_choices()
    {
        List<int> drawn = [];
        foreach (var seed in new[] { 1, 2, 1 })
        {
            await Run(
                $"--target ws://game --seed {seed}", script => script.Spawn<Listener>().Runtime.Do(() => drawn.Add(script.Random.Next())));
        }

        Assert.That(drawn[2], Is.EqualTo(drawn[0]).And.Not.EqualTo(drawn[1]));
    }

    [Test]
    public async Task A_handler_that_throws_fails_the_script()
    {
        var (exit, output) = await Run("--target ws://game", async script =>
        {
            var bot = script.Spawn<Listener>("guest");
            bot.Pushes.Listen(_ => throw new FormatException("bad push"));
            await bot.Receive("invite");
        });

        Assert.That(exit, Is.EqualTo(1));
        Assert.That(output, Does.Match("guest +FAILED +guest's handler of String threw: bad push"));
    }

    [TestCase(false, 1, "guest +FAILED +guest's connection dropped: Lost the connection to lobby: reset")]
    [TestCase(true, 0, "Passed 1 of 1")]
    public async Task A_tracked_connection_that_drops_fails_the_script_unless_it_was_expected(bool isExpected, int code, string said)
    {
        var (exit, output) = await Run("--target ws://game", async script =>
        {
            var bot = script.Spawn<Listener>("guest");
            var link = bot.Runtime.TrackConnection("lobby");
            await link.Connect(_ => Task.CompletedTask);
            var dropped = isExpected ? link.ExpectDrop() : bot.WaitUntil(() => !link.IsConnected);
            await link.Closed(new IOException("reset"));
            await dropped;
        });

        Assert.That(exit, Is.EqualTo(code));
        Assert.That(output, Does.Match(said));
    }

    [Test]
    public async Task A_transports_connection_that_drops_fails_the_script_although_nothing_was_pending()
    {
        var (exit, output) = await Run("--target ws://game", script =>
        {
            new BotWire(script.Spawn<Listener>("guest").Runtime.Context).ReportDisconnected("c1", new IOException("reset"));
            return Task.CompletedTask;
        });

        Assert.That(exit, Is.EqualTo(1));
        Assert.That(output, Does.Match("guest +FAILED +guest's connection dropped: reset"));
    }

    [TestCase(null, null, @"waited +String.*!! Timed out. No push came")]
    [TestCase("invite", null, @"push +Chat invite  <- matches, but came before the wait")]
    [TestCase(null, "hello", @"push +Chat hello  <- did not match")]
    public async Task The_story_of_a_timed_out_wait_says_what_became_of_the_push(string? before, string? during, string expected)
    {
        var (_, output) = await Run("--target ws://game", async script =>
        {
            var bot = script.Spawn<Listener>("guest");
            await bot.Receive(before);
            var wait = bot.Pushes.ListenOnceUntil(text => text == "invite", Instant);
            await bot.Receive(during);
            await wait.ThrowIfTimeout();
        });

        Assert.That(output, Does.Match(expected));
    }

    [TestCase("", "Option '--target' is required")]
    [TestCase("--target", "Required argument missing for option: '--target'")]
    [TestCase("--target localhost:5000", "--target \"localhost:5000\" is not a URL")]
    [TestCase("--target ws://a --target ws://b", "Option '--target' expects a single argument")]
    [TestCase("--target ws://game --tries 0", "--tries \"0\" is not a whole number from 1")]
    [TestCase("--target ws://game --seed x", "--seed \"x\" is not a whole number")]
    [TestCase("--target ws://game --trys 3", "Unrecognized command or argument '--trys'")]
    public async Task Bad_arguments_exit_with_2_before_the_body_runs(string args, string problem)
    {
        var (exit, output) = await Run(args, _ => throw new InvalidOperationException());

        Assert.That(exit, Is.EqualTo(2));
        Assert.That(output, Does.Contain(problem));
    }

    private static async Task<(int Exit, string Output)> Run(string args, Func<BotScript, Task> body)
    {
        using var output = new StringWriter();
        var exit = await ScriptRunner.Run(args.Split(' ', StringSplitOptions.RemoveEmptyEntries), (_, _) => { }, body, 1, output, output);
        return (exit, output.ToString());
    }

    /// <summary>A bot whose pushes arrive inline, and are reported as a transport would report them.</summary>
    private sealed class Listener(BotRuntime runtime) : BotClientBase(runtime), IAsyncStreamReader<string>
    {
        private static readonly Operation Chat = new(OperationKind.Push, "Chat");

        private bool _hasNext;

        public StreamSubscription<string> Pushes { get; } = new(runtime);

        public string Current { get; private set; }

        public Task Receive(string? text)
        {
            (Current, _hasNext) = (text, text is not null);
            return Pushes.Start(new AsyncServerStreamingCall<string>(this, Task.FromResult(new Metadata()), null, null, () => { }));
        }

        public Task<bool> MoveNext(CancellationToken cancellationToken)
        {
            if (!_hasNext)
            {
                return new TaskCompletionSource<bool>().Task;
            }

            _hasNext = false;
            var now = Runtime.Time.GetTimestamp();
            Runtime.Context.Observer.OnFinished(Runtime.Context, new Sample(Chat, now, now) { Message = Current });
            return Task.FromResult(true);
        }
    }
}
