using Swarm.Agent.Tests.Verbs.Repro;
using Swarm.Results;

namespace Swarm.Agent.Tests.Verbs.Explore;

/// <summary>Refusals that a call returns instead of throwing them.</summary>
internal sealed class ReturnedRefusalTests : ReproFixture
{
    private const string Bounded = "--seed 1 --sequences 40 --at-once 2 --time-limit 5m";

    public ReturnedRefusalTests() => Agent.App.ConfigureTransport(options => options.ClassifyReplies<Answer>(answer => answer.Error));

    [Test]
    public void A_returned_refusal_is_the_outcome_of_its_own_move_alone()
    {
        var search = Command($"explore Gifts {Bounded}");
        var outcomes = StoredResult.Read(search.Folder).Moves.ToDictionary(move => move.Name, move => move.Outcomes.Keys);

        Assert.That(search.Exit, Is.Zero, search.Output);
        Assert.That(outcomes["beg"], Is.EquivalentTo(new[] { "no" }));
        Assert.That(outcomes["give"], Is.EquivalentTo(new[] { "ok" }));
    }

    [Test]
    public void A_returned_refusal_that_the_move_does_not_allow_is_found_and_shrunk()
    {
        var found = Command($"explore Gifts --set Allowed=other --max-errors 1 {Bounded}");

        Assert.That(found.Exit, Is.EqualTo(1), found.Output);
        Assert.That(found.Output, Does.Contain("answered with the error NO").And.Match(@"has 1 move:\s+1\. beg\(ann\)"));
    }

    public sealed record Answer(string Error);

    public sealed class Asker(BotRuntime runtime) : BotClientBase(runtime)
    {
        public Task Ask(string error) => Runtime.Call("ask", async _ =>
        {
            await Task.Yield();
            return new Answer(error);
        });
    }

    public sealed class Gifts : ScenarioBase
    {
        [ScenarioOption("")]
        public string Allowed { get; set; } = "no";

        public override Task Run(ISwarmAgent swarm)
        {
            Asker[] players = [Spawn<Asker>("ann"), Spawn<Asker>("bob")];
            return swarm.Explore(12, moves => moves
                .Add("beg", players, a => a.Ask("NO")).MayRefuse(Allowed)
                .Add("give", players, players, (a, _) => a.Ask(null)).MayRefuse(Allowed));
        }
    }
}
