using Game.Scenarios;

namespace Game.Tests.Exploring;

[Load(Iterations = 30, MaxErrors = 1)]
public sealed class LastSeatTakenTwice : Replay<ExploreGroups>
{
    protected override void Write(ReplayScript script) => script
        .Bots("ann", "bob", "cat")
        .Then("create", "ann", "2")
        .Then("invite", "ann", "bob")
        .Then("invite", "ann", "cat")
        .Then("accept", "bob", "#1")
        .Meanwhile(afterMs: 0, "accept", "cat", "#1");
}
