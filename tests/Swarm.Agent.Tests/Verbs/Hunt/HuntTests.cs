using CsCheck;
using Swarm.Agent.Tests.Faults;
using Swarm.Agent.Tests.Verbs.Repro;
using Swarm.Agent.Verbs.Hunt;

namespace Swarm.Agent.Tests.Verbs.Hunt;

internal sealed class HuntTests : ReproFixture
{
    [Test]
    public void A_hunt_shrinks_a_failure_to_the_one_delay_that_causes_it()
    {
        var hunt = Command("hunt Fragile --seed 1 --max-delay 2ms --time-limit 5m");

        Assert.That(hunt.Exit, Is.EqualTo(1));
        Assert.That(hunt.Output, Does.Match(@"with 1 delay\s+--delay ['""]?guest:request:Step5=[12]ms['""]?\s+It fails in 20 of 20 tries"));
        Assert.That(Directory.GetDirectories(hunt.Folder), Has.Length.EqualTo(1));
        Assert.That(Repro(hunt).Output, Does.Contain("Reproduced: it failed the same way"));
    }

    [Test]
    public void A_hunt_that_finds_nothing_passes_and_leaves_no_files()
    {
        var hunt = Command("hunt Fragile --set Mended=true --max-delay 1ms --time-limit 100ms");

        Assert.That(hunt.Exit, Is.Zero);
        Assert.That(hunt.Output, Does.Contain("Nothing found"));
        Assert.That(Directory.Exists(hunt.Folder), Is.False);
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
