using System.Collections.Concurrent;
using Swarm.Agent.Tests.Faults;
using Swarm.Agent.Tests.Verbs.Repro;
using Swarm.Results;

namespace Swarm.Agent.Tests.Verbs.Explore;

/// <summary>Moves that are played again, to shrink them, by <c>repro</c> or as a regression test, must do what they did before.</summary>
internal sealed class ReplayTests : ReproFixture
{
    [TestCase("player", "player#2")]
    [TestCase("p{0}-{1}", @"p\d+-2")]
    public void A_bot_is_found_again_if_its_name_is_shared_or_another_each_time(string names, string second)
    {
        var found = Command($"explore Pair --set Names={names} --seed 1 --max-errors 1 --time-limit 5m");

        Assert.That(found.Output, Does.Match($@"shortest sequence has 1 move:\s+1\. ring\({second}, Loud\)"));
        Assert.That(Repro(found).Output, Does.Contain("Reproduced: it failed the same way"));
        Assert.That(
            File.ReadAllText(Directory.GetFiles(found.Folder, "*.cs").Single()),
            Does.Match($@"\.Bots\(""[^""]+"", ""({second})""\)\s+\.Then\(""ring"", ""\1"", ""Loud""\)"));
    }

    [TestCase(nameof(Renamed), 1, "\"the second is never loud\" is broken")]
    [TestCase(nameof(NoSuchBot), 1, "has no argument \"carl\"")]
    [TestCase(nameof(NoSuchValue), 1, "has no argument \"Shrill\"")]
    [TestCase(nameof(Harmless), 0, "PASSED")]
    public void A_script_finds_renamed_bots_and_fails_if_it_names_what_does_not_exist(string script, int exit, string text)
    {
        var run = Command($"run {script}");

        Assert.That(run.Exit, Is.EqualTo(exit), run.Output);
        Assert.That(run.Output, Does.Contain(text));
    }

    [Test]
    public void A_script_waits_for_a_move_that_a_slow_push_makes_possible() =>
        Assert.That(Command("run Answered").Output, Does.Contain("Check failed: nobody answers"));

    [Test]
    public void Moves_that_are_to_start_together_wait_until_all_are_possible() =>
        Assert.That(Command("run Collided").Output, Does.Contain("Check failed: the line is free"));

    [Test]
    public void Shrinking_and_confirming_keep_to_the_sequences_that_may_run_at_once()
    {
        var found = Command("explore Pair --at-once 1 --seed 1 --max-errors 1 --time-limit 5m");

        Assert.That(found.Output, Does.Contain("shortest sequence has 1 move"));
        Assert.That(Seen.Chunk(2), Has.All.EqualTo((string[])["began", "ended"]));
    }

    [TestCase("Rooms", false)]
    [TestCase("Lucky", true)]
    public void A_failure_keeps_its_seeds_only_if_it_needs_them(string scenario, bool keeps)
    {
        var found = Command($"explore {scenario} --seed 1 --max-errors 1 --time-limit 5m");
        var written = File.ReadAllText(Directory.GetFiles(found.Folder, "*.cs").Single());

        Assert.That(found.Output, Does.Contain("shortest sequence has 1 move"));
        Assert.That(written.Contains(".Seeds(", StringComparison.Ordinal), Is.EqualTo(keeps), written);
    }

    [Test]
    public void Properties_whose_names_differ_only_in_a_number_are_two_failures() =>
        Assert.That(Command("explore Limits --seed 1 --sequences 40 --time-limit 5m").Output, Does.Contain("Failure 2 of 2"));

    [TestCase("pass other same", "Reproduced: it failed the same way", "same")]
    [TestCase("pass other pass other other other other other other other", "it failed in another way", "other")]
    [TestCase("other", "it failed in another way", "other")]
    public void A_try_that_fails_in_another_way_neither_ends_a_repro_nor_is_forgotten(string tries, string verdict, string kept)
    {
        Seen.Enqueue("same");
        var run = Command("run Moody");
        Array.ForEach(tries.Split(' '), Seen.Enqueue);
        var repro = Repro(run);

        Assert.That(repro.Exit, Is.EqualTo(1));
        Assert.That(repro.Output, Does.Contain(verdict).And.Not.Contain("which passed"));
        Assert.That(StoredResult.Read(repro.Folder).Failures.Single().Cause, Does.EndWith(kept));
        Assert.That(Directory.GetDirectories(repro.Folder).Select(Path.GetFileName), Is.EqualTo((string[])["stories"]));
    }

    private static Task Break(ISwarmAgent swarm, bool canBreak)
    {
        var isBroken = false;
        swarm.Always("it is whole", () => !isBroken);
        return swarm.Explore(3, moves => moves.Add("break", () => Task.FromResult(isBroken = canBreak)).Alone());
    }

    public enum Tone
    {
        Soft,
        Loud,
    }

    public sealed class Pair(ConcurrentQueue<string> seen) : ScenarioBase
    {
        [ScenarioOption("")]
        public string Names { get; set; } = "bot{1}";

        public override async Task Run(ISwarmAgent swarm)
        {
            Sender[] bots = [Spawn<Sender>(NameOf(1)), Spawn<Sender>(NameOf(2))];
            var isLoud = false;
            swarm.Always("the second is never loud", () => !isLoud);
            seen.Enqueue("began");
            try
            {
                await swarm.Think(TimeSpan.FromMilliseconds(1));
                await swarm.Explore(4, moves => moves.Add(
                    "ring", bots, Enum.GetValues<Tone>(), (bot, tone) => Task.FromResult(isLoud |= bot == bots[1] && tone == Tone.Loud)));
            }
            finally
            {
                seen.Enqueue("ended");
            }

            string NameOf(int place) => string.Format(System.Globalization.CultureInfo.InvariantCulture, Names, swarm.Instance, place);
        }
    }

    public sealed class Renamed : Replay<Pair>
    {
        protected override void Write(ReplayScript script) => script.Bots("ann", "bob").Then("ring", "bob", "Loud");
    }

    public sealed class NoSuchBot : Replay<Pair>
    {
        protected override void Write(ReplayScript script) => script.Then("ring", "carl", "Loud");
    }

    public sealed class NoSuchValue : Replay<Pair>
    {
        protected override void Write(ReplayScript script) => script.Then("ring", "bot2", "Shrill");
    }

    public sealed class Harmless : Replay<Pair>
    {
        protected override void Write(ReplayScript script) => script.Bots("bot2", "bot1").Then("ring", "bot1", "Loud");
    }

    public sealed class SlowCall : ScenarioBase
    {
        public override Task Run(ISwarmAgent swarm)
        {
            var ringing = Task.Delay(TimeSpan.FromMilliseconds(400), swarm.Cancellation);
            return swarm.Explore(1, moves => moves.Add("answer", Answer, when: () => ringing.IsCompleted));

            static Task Answer()
            {
                BotScript.Check(false, "nobody answers");
                return Task.CompletedTask;
            }
        }
    }

    public sealed class Answered : Replay<SlowCall>
    {
        protected override void Write(ReplayScript script) => script.Then("answer");
    }

    public sealed class BusyLine : ScenarioBase
    {
        public override Task Run(ISwarmAgent swarm)
        {
            var (ringing, isTalking) = (Task.Delay(TimeSpan.FromMilliseconds(100), swarm.Cancellation), false);
            Sender[] bots = [Spawn<Sender>("ann"), Spawn<Sender>("bob")];
            return swarm.Explore(2, moves => moves.Add("talk", bots, Talk, when: bot => bot == bots[0] || ringing.IsCompleted));

            async Task Talk(Sender bot)
            {
                BotScript.Check(!isTalking, "the line is free");
                isTalking = true;
                await Task.Yield();
                isTalking = false;
            }
        }
    }

    public sealed class Collided : Replay<BusyLine>
    {
        protected override void Write(ReplayScript script) => script.Then("talk", "ann").Meanwhile(afterMs: 0, "talk", "bob");
    }

    // The queue is the backend's list of rooms, and only a new room can be broken.
    public sealed class Rooms(ConcurrentQueue<string> rooms) : ScenarioBase
    {
        public override Task Run(ISwarmAgent swarm)
        {
            var room = $"room-{swarm.Random.NextInt64()}";
            var isNew = !rooms.Contains(room);
            rooms.Enqueue(room);
            return Break(swarm, isNew);
        }
    }

    // Only the first number that any iteration has drawn breaks it.
    public sealed class Lucky(ConcurrentQueue<string> drawn) : ScenarioBase
    {
        public override Task Run(ISwarmAgent swarm)
        {
            var number = $"{swarm.Random.NextInt64()}";
            drawn.Enqueue(number);
            return Break(swarm, drawn.First() == number);
        }
    }

    public sealed class Limits : ScenarioBase
    {
        public override Task Run(ISwarmAgent swarm)
        {
            var (hats, coats) = (0, 0);
            swarm.Always("at most 0 are worn", () => hats <= 0);
            swarm.Always("at most 1 are worn", () => coats <= 1);
            return swarm.Explore(2, moves => moves
                .Add("hat", () => Task.FromResult(hats++)).Alone()
                .Add("coats", () => Task.FromResult(coats += 2)).Alone());
        }
    }

    // Each iteration ends as the next word of the queue says.
    public sealed class Moody(ConcurrentQueue<string> moods) : ScenarioBase
    {
        public override Task Run(ISwarmAgent swarm) => swarm.Explore(1, moves => moves.Add("try", () =>
            moods.TryDequeue(out var mood) && mood != "pass" ? throw new InvalidOperationException(mood) : Task.CompletedTask));
    }
}
