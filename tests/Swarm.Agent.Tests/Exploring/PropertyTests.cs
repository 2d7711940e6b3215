using Swarm.Agent.Tests.Verbs.Repro;
using Swarm.Results;

namespace Swarm.Agent.Tests.Exploring;

internal sealed class PropertyTests : ReproFixture
{
    [TestCase(3, 0)]
    [TestCase(2, 1)]
    public void An_Always_is_checked_after_every_push_even_if_the_next_mends_it(int limit, int exit)
    {
        var run = Command($"run Counts --set Limit={limit}");

        Assert.That(run.Exit, Is.EqualTo(exit), run.Output);
        Assert.That(run.Output.Contains("It was 3", StringComparison.Ordinal), Is.EqualTo(exit == 1));
    }

    [Test]
    public void An_Eventually_that_is_false_when_Run_has_returned_fails_the_iteration()
    {
        var run = Command("run Counts --set Final=7");

        Assert.That(run.Exit, Is.EqualTo(1));
        Assert.That(run.Output, Does.Contain("Eventually \"it settles\" did not come true"));
    }

    [TestCase("--set Goal=9", "", 0, "\"it gets there\" was never reached")]
    [TestCase("--set Goal=9", "-u 2 -i 4", 3, "\"it gets there\" was never reached")]
    [TestCase("--set Pushes=false --set Goal=0", "", 0, "\"it stays low\" was never checked")]
    [TestCase("--set Pushes=false --set Goal=0", "-u 2 -i 4", 3, "\"it stays low\" was never checked")]
    [TestCase("--set Goal=9 --set Limit=2", "-u 2 -i 4", 1, "\"it stays low\" is broken")]
    public void A_property_without_evidence_makes_a_load_invalid_and_is_only_reported_elsewhere(
        string options, string load, int exit, string text)
    {
        var run = Command($"run Counts {options} {load}");

        Assert.That(run.Exit, Is.EqualTo(exit), run.Output);
        Assert.That(run.Output, Does.Contain(text));
    }

    [Test]
    public void The_result_counts_the_checks_of_all_instances()
    {
        var run = Command("run Counts -u 2 -i 4");

        Assert.That(StoredResult.Read(run.Folder).Properties, Is.EquivalentTo(new PropertyResult[]
        {
            new("Counts", PropertyKind.Always, "it stays low", Checks: 12, Held: 12),
            new("Counts", PropertyKind.Eventually, "it settles", Checks: 4, Held: 4),
            new("Counts", PropertyKind.Sometimes, "it gets there", Checks: 4, Held: 4),
        }));
    }

    public sealed class Listener : BotClientBase
    {
        public Listener(BotRuntime runtime)
            : base(runtime) => (Levels = new(runtime)).Listen(level => Level = level.Value);

        public StreamSubscription<Reading> Levels { get; }

        public int Level { get; private set; }
    }

    public sealed record Reading(int Value);

    public sealed class Counts : ScenarioBase
    {
        [ScenarioOption("")]
        public int Limit { get; set; } = 3;

        [ScenarioOption("")]
        public int Goal { get; set; } = 3;

        [ScenarioOption("")]
        public int Final { get; set; }

        [ScenarioOption("")]
        public bool Pushes { get; set; } = true;

        public override async Task Run(ISwarmAgent swarm)
        {
            var bot = Spawn<Listener>();
            swarm.Always("it stays low", () => bot.Level <= Limit, () => $"It was {bot.Level}.");
            swarm.Eventually("it settles", () => bot.Level == Final, within: TimeSpan.FromMilliseconds(50));
            swarm.Sometimes("it gets there", () => bot.Level == Goal);
            int[] levels = Pushes ? [1, 3, 0] : [];
            Array.ForEach(levels, level => bot.Levels.Publish(new Reading(level), "level"));
            await bot.WaitUntil(() => bot.Levels.MessageCount == levels.Length);
        }
    }
}
