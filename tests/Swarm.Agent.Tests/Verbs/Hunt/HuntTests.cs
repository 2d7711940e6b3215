using System.Collections.Concurrent;
using CsCheck;
using Microsoft.Extensions.DependencyInjection;
using Swarm.Agent.Tests.Faults;
using Swarm.Agent.Tests.Verbs.Repro;
using Swarm.Agent.Verbs.Hunt;
using Swarm.Core.Health;

namespace Swarm.Agent.Tests.Verbs.Hunt;

internal sealed class HuntTests : ReproFixture
{
    [Test]
    public void A_hunt_shrinks_a_failure_to_the_one_delay_that_causes_it()
    {
        var hunt = Command("hunt Fragile --seed 1 --max-delay 2ms --time-limit 5m");

        Assert.That(hunt.Exit, Is.EqualTo(1));
        Assert.That(hunt.Output, Does.Match(@"and 1 delay\s+--delay ['""]?guest:request:Step5=[12]ms['""]?\s+No order of messages"));
        Assert.That(Directory.GetDirectories(hunt.Folder), Has.Length.EqualTo(1));
        Assert.That(Repro(hunt).Output, Does.Contain("Reproduced: it failed the same way"));
    }

    [Test]
    public void A_hunt_stores_an_order_that_holds_at_another_speed()
    {
        var hunt = Command("hunt Overtaken --seed 1 --time-limit 5m");
        var slower = Repro(hunt, "--set HeadStartMs=300");
        var mended = Repro(hunt, "--set Mended=true");

        Assert.That(
            hunt.Output, Does.Match(@"with 1 hold\s+--hold ['""]guest:request:Subscribe until host:request:\w+").And.Not.Contain("tries"));
        Assert.That(Directory.GetFiles(hunt.Folder, "report.html", SearchOption.AllDirectories), Has.Length.EqualTo(1));
        Assert.That(slower.Exit, Is.EqualTo(1));
        Assert.That(slower.Output, Does.Contain("Reproduced: it failed the same way").And.Not.Contain("in try"));
        Assert.That(mended.Exit, Is.Zero);
        Assert.That(mended.Output, Does.Contain("which passed").And.Contain("request Subscribe held").And.Contain("did not fail in"));
    }

    [Test]
    public void A_failure_that_needs_no_delay_at_this_speed_still_gets_the_holds_that_it_needs_at_another([Values] bool isStarved)
    {
        var hunt = Command($"hunt Hasty --set IsStarved={isStarved} --seed 1 --time-limit 5m");
        var slower = Repro(hunt, "--set HeadStartMs=100");

        Assert.That(hunt.Output, Does.Contain("Try 1 failed").And.Contain("ann:request:Take until bob:request:Take"));
        Assert.That(hunt.Output, Does.Contain("with 2 holds").And.Not.Contain("No order of messages"));
        Assert.That(slower.Output, Does.Contain("Reproduced: it failed the same way").And.Not.Contain("in try"));
    }

    [Test]
    public void A_hold_that_matches_nothing_is_reported_and_a_malformed_one_refused()
    {
        var unmatched = Command("run Overtaken --hold 'guest:request:Nothing until host:drop' --set Mended=true");
        var malformed = Command("run Overtaken --hold 'guest:drop until host:drop'");

        Assert.That(unmatched.Output, Does.Contain("No message matched --hold guest:request:Nothing until host:drop."));
        Assert.That((malformed.Exit, malformed.Output.Contains("is not a hold", StringComparison.Ordinal)), Is.EqualTo((2, true)));
    }

    [Test]
    public void A_stuck_iteration_is_stuck_in_its_repro_too_and_passes_once_mended()
    {
        var run = Command("run Sticks -i 6 --grace 1s");
        var stuck = Repro(run);

        Assert.That(run.Output, Does.Contain("It was stuck"));
        Assert.That((stuck.Exit, Repro(run, "--set Mended=true").Exit), Is.EqualTo((1, 0)));
        Assert.That(stuck.Output, Does.Contain("Reproduced: it failed the same way"));
    }

    [Test]
    public void A_hunt_that_finds_nothing_passes_and_leaves_no_files()
    {
        var hunt = Command("hunt Fragile --set Mended=true --max-delay 1ms --time-limit 100ms");

        Assert.That(hunt.Exit, Is.Zero);
        Assert.That(hunt.Output, Does.Contain("Nothing found"));
        Assert.That(Directory.Exists(hunt.Folder), Is.False);
    }

    [TestCase(1, 1, "Try 2 failed")]
    [TestCase(int.MaxValue, 3, "The hunt cannot go on: Swarm stood still")]
    public void A_try_in_which_the_machine_stalled_ends_a_hunt_only_if_the_next_ones_stall_too(int stalls, int exit, string text)
    {
        Agent.App.ConfigureServices(services => services.AddSingleton<HealthFilter>(measured =>
            SteadyMachine.WithoutRealTime(measured) with { SuspendedSeconds = Seen.TryDequeue(out _) && stalls-- > 0 ? 1 : 0 }));

        var hunt = Command("hunt Broken --seed 1 --time-limit 1ms");

        Assert.That(hunt.Exit, Is.EqualTo(exit), hunt.Output);
        Assert.That(hunt.Output, Does.Contain(text).And.Contain("Try 1 is set aside"));
    }

    [Test]
    public void A_hunt_in_which_nothing_ran_cannot_tell()
    {
        var hunt = Command("hunt NeverRuns --time-limit 100ms");

        Assert.That(hunt.Exit, Is.EqualTo(3));
        Assert.That(hunt.Output, Does.Contain("no accounts left").And.Not.Contain("Nothing found"));
    }

    [Test]
    public void Shrinking_leaves_exactly_the_items_that_the_failure_needs() => Gen.Bool.Array[0, 40].Holds(
        needed =>
        {
            var wanted = Enumerable.Range(0, needed.Length).Where(item => needed[item]).ToList();

            return Shrinker.Shrink([.. Enumerable.Range(0, needed.Length)], rest => !wanted.Except(rest).Any()).SequenceEqual(wanted);
        });

    public sealed class NeverRuns : ScenarioBase
    {
        public override Task SetUp(ISwarmAgent swarm)
        {
            swarm.StopRun("no accounts left");
            return Task.CompletedTask;
        }

        public override Task Run(ISwarmAgent swarm) => Task.CompletedTask;
    }

    public sealed class Broken(ConcurrentQueue<string> tries) : ScenarioBase
    {
        public override Task Run(ISwarmAgent swarm)
        {
            tries.Enqueue("");
            throw new InvalidOperationException("broken");
        }
    }

    public sealed class Sticks : ScenarioBase
    {
        [ScenarioOption("")]
        public bool Mended { get; set; }

        public override Task Run(ISwarmAgent swarm) =>
            swarm.Iteration == 5 && !Mended ? Task.Delay(Timeout.InfiniteTimeSpan, swarm.Cancellation) : Task.CompletedTask;
    }

    public sealed class Overtaken : ScenarioBase
    {
        [ScenarioOption("")]
        public bool Mended { get; set; }

        [ScenarioOption("")]
        public int HeadStartMs { get; set; } = 5;

        public override async Task Run(ISwarmAgent swarm)
        {
            var (host, guest) = (Spawn<Sender>("host"), Spawn<Sender>("guest"));
            var subscribed = guest.Send("Subscribe");
            await swarm.Think(TimeSpan.FromMilliseconds(HeadStartMs));
            var isInTime = subscribed.IsCompleted;
            await Task.WhenAll(subscribed, host.Send("Invite"));
            BotScript.Check(Mended || isInTime);
        }
    }

    // It fails if the two requests arrive together, as they happen to do when there is no head start.
    public sealed class Hasty(ConcurrentQueue<string> tries) : ScenarioBase
    {
        [ScenarioOption("Every other try fails although a request was delayed.")]
        public bool IsStarved { get; set; }

        [ScenarioOption("")]
        public int HeadStartMs { get; set; }

        public override async Task Run(ISwarmAgent swarm)
        {
            var (ann, bob) = (Spawn<Sender>("ann"), Spawn<Sender>("bob"));
            var first = ann.Send("Take");
            await Task.Delay(TimeSpan.FromMilliseconds(HeadStartMs), swarm.Cancellation);
            var isLevel = HeadStartMs == 0 || !first.IsCompleted;
            var delays = await Task.WhenAll(first, bob.Send("Take"));
            tries.Enqueue("");
            BotScript.Check(!isLevel || (delays[1] > TimeSpan.Zero && !(IsStarved && tries.Count % 2 == 0)));
        }
    }

    public sealed class Fragile : ScenarioBase
    {
        [ScenarioOption("")]
        public bool Mended { get; set; }

        public override async Task Run(ISwarmAgent swarm)
        {
            var (host, guest) = (Spawn<Sender>("host"), Spawn<Sender>("guest"));
            for (var step = 0; step < 8; step++)
            {
                await host.Send($"Step{step}");
                var late = await guest.Send($"Step{step}") > TimeSpan.Zero;
                BotScript.Check(Mended || step != 5 || !late);
            }
        }
    }
}
