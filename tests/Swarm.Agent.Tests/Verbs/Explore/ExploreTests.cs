using Grpc.Core;
using Swarm.Agent.Tests.Faults;
using Swarm.Agent.Tests.Verbs.Repro;
using Swarm.Results;

namespace Swarm.Agent.Tests.Verbs.Explore;

internal sealed class ExploreTests : ReproFixture
{
    private const string Bounded = "--seed 1 --sequences 150 --at-once 4 --time-limit 5m";

    [Test]
    public void Two_failures_are_reported_apart_each_with_its_fewest_and_plainest_moves()
    {
        var found = Command($"explore Shop --set Oversells=true --set Overcharges=true {Bounded}");

        Assert.That(found.Exit, Is.EqualTo(1));
        Assert.That(found.Output, Does.Contain("Failure 2 of 2"));
        Assert.That(found.Output, Does.Match(@"has 1 move:\s+1\. pay\(ann, 700\)\s+Story"));
        Assert.That(found.Output, Does.Match(@"has 3 moves:\s+1\. stock\s+2\. buy\(\w+\)\s+3\. at the same time, buy\(\w+\)\s+Story"));
        Assert.That(StoredResult.Read(found.Folder).Failures, Has.Count.EqualTo(2));
        Assert.That(Path.Combine(found.Folder, "report.html"), Does.Exist);
    }

    [Test]
    public void A_finding_comes_with_a_command_that_fails_until_it_is_mended_and_with_a_scenario()
    {
        var found = Command($"explore Shop --set Overcharges=true --max-errors 1 {Bounded}");
        var (again, mended) = (Repro(found), Repro(found, "--set Overcharges=false"));

        Assert.That((again.Exit, mended.Exit), Is.EqualTo((1, 0)));
        Assert.That(mended.Output, Does.Match(@"ann\s+MOVE\s+pay\(ann, 700\)"));
        Assert.That(
            File.ReadAllText(Directory.GetFiles(found.Folder, "*.cs").Single()),
            Does.Contain(": Replay<ExploreTests.Shop>").And.Contain(".Set(\"Overcharges\", \"true\")")
                .And.Contain(".Then(\"pay\", \"ann\", \"700\");"));
    }

    [Test]
    public void A_replay_fails_with_the_bug_passes_without_it_and_minds_a_move_that_is_gone()
    {
        var (on, off, stale) = (Command("run Oversold"), Command("run Oversold --set Oversells=false"), Command("run Stale"));

        Assert.That((on.Exit, off.Exit, stale.Exit), Is.EqualTo((1, 0, 1)));
        Assert.That(on.Output, Does.Contain("Always \"nothing is sold twice\" is broken"));
        Assert.That(stale.Output, Does.Contain("no such move"));
    }

    [Test]
    public void Without_a_failure_it_says_what_was_covered_and_which_moves_never_ran()
    {
        var clean = Command($"explore Shop {Bounded}");

        Assert.That(clean.Exit, Is.Zero, clean.Output);
        Assert.That(
            clean.Output, Does.Contain("150 sequences").And.Contain("Moves that never ran: refund").And.Contain("ResourceExhausted"));
    }

    [TestCase("Shop --set Dreams=true", "\"the till is full\" was never reached")]
    [TestCase("NoMoves", "No move was played")]
    public void A_search_that_got_nowhere_cannot_tell(string scenario, string reason)
    {
        var search = Command($"explore {scenario} --sequences 20");

        Assert.That(search.Exit, Is.EqualTo(3));
        Assert.That(search.Output, Does.Contain(reason));
    }

    [Test]
    public void A_refusal_that_the_move_does_not_allow_is_a_failure()
    {
        var found = Command($"explore Shop --set MayBeSoldOut=false --max-errors 1 {Bounded}");

        Assert.That(found.Output, Does.Contain("After 1 move: ResourceExhausted: Sold out"));
    }

    [Test]
    public void A_failure_of_a_run_under_load_is_shrunk()
    {
        var run = Command("run Shop --set Overcharges=true -u 4 -i 20 --seed 1");
        var shrunk = Command($"explore '{run.Folder}' --time-limit 5m");
        var mended = Command($"explore '{run.Folder}' --set Overcharges=false");

        Assert.That((run.Exit, shrunk.Exit, mended.Exit), Is.EqualTo((1, 1, 3)));
        Assert.That(shrunk.Output, Does.Match(@"has 1 move:\s+1\. pay\(ann, 700\)"));
    }

    [Test]
    public void Each_sequence_has_its_own_SetUp()
    {
        Command("explore Remembers --sequences 12 --at-once 2");

        Assert.That(Seen, Has.Count.EqualTo(12).And.All.EqualTo("3"));
    }

    [Test]
    public async Task One_line_makes_an_exploration_a_test()
    {
        await Agent.App.Explore<Shop>("--sequences", "30", "--out", Agent.PathOf("passing"));

        Assert.That(
            StoredResult.Read(Agent.PathOf("passing")), Has.Property("Seed").EqualTo(1).And.Property("Verdict").EqualTo(Verdict.Passed));
        using (new global::NUnit.Framework.Internal.TestExecutionContext.IsolatedContext())
        {
            var failing = Agent.App.Explore<Shop>("--set", "Overcharges=true", "--max-errors", "1", "--out", Agent.PathOf("failing"));
            Seen.Enqueue(await failing.ContinueWith(ended => $"{ended.Exception?.InnerException?.Message}", TaskScheduler.Default));
        }

        Assert.That(Seen.Single(), Does.Contain("pay(ann, 700)"));
    }

    public sealed class Shop : ScenarioBase
    {
        [ScenarioOption("")]
        public bool Oversells { get; set; }

        [ScenarioOption("")]
        public bool Overcharges { get; set; }

        [ScenarioOption("")]
        public bool Dreams { get; set; }

        [ScenarioOption("")]
        public bool MayBeSoldOut { get; set; } = true;

        public override Task Run(ISwarmAgent swarm)
        {
            Sender[] buyers = [Spawn<Sender>("ann"), Spawn<Sender>("bob")];
            var (stock, paid, charged) = (0, 0L, 0L);
            swarm.Always("nothing is sold twice", () => stock >= 0);
            swarm.Eventually("the till is right", () => charged == paid, within: TimeSpan.FromMilliseconds(1));
            swarm.Sometimes("the till is full", () => paid > (Dreams ? 1_000_000 : 1000));
            return swarm.Explore(12, moves => moves
                .Add("stock", () => Do(() => stock++))
                .Add("buy", buyers, Buy).MayRefuse(MayBeSoldOut ? StatusCode.ResourceExhausted : StatusCode.NotFound)
                .Add("pay", buyers, Moves.Range(1, 1000), (_, sum) => Do(() =>
                    (paid, charged) = (paid + sum, charged + sum + (Overcharges && sum >= 700 ? 1 : 0))))
                .Add("refund", buyers, _ => Task.CompletedTask, when: _ => false));

            async Task Buy(Sender buyer)
            {
                _ = stock > 0 ? stock : throw new RpcException(new Status(StatusCode.ResourceExhausted, "Sold out"));
                if (Oversells)
                {
                    await Task.Yield();
                }

                stock--;
            }
        }

        private static Task Do(Action action)
        {
            action();
            return Task.CompletedTask;
        }
    }

    public sealed class Oversold : Replay<Shop>
    {
        protected override void Write(ReplayScript script) => script
            .Set("Oversells", "true")
            .Then("stock")
            .Then("buy", "ann")
            .Meanwhile(afterMs: 0, "buy", "bob");
    }

    public sealed class Stale : Replay<Shop>
    {
        protected override void Write(ReplayScript script) => script.Then("haggle", "ann");
    }

    public sealed class NoMoves : ScenarioBase
    {
        public override Task Run(ISwarmAgent swarm) => Task.CompletedTask;
    }

    public sealed class Remembers(System.Collections.Concurrent.ConcurrentQueue<string> seen) : ScenarioBase
    {
        private int _moves;

        public override async Task Run(ISwarmAgent swarm)
        {
            await swarm.Explore(3, moves => moves.Add("count", () => Task.FromResult(_moves++)));
            seen.Enqueue($"{_moves}");
        }
    }
}
