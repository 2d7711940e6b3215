namespace Game.Tests.Races;

[Explicit, Category("FullSize"), NonParallelizable]
public sealed class HuntTests
{
    [TestCase("TwoInvitesOneSeat", "LastSeatBug", "2 matching items")]
    [TestCase("ClaimOnBadLine", "DoubleRewardBug", "But was: 200")]
    [TestCase("InviteNewcomer", "LostPushBug", "No push came")]
    [NonParallelizable]
    public async Task Hunt_finds_a_bug_that_is_on_and_nothing_when_it_is_off(string scenario, string bug, string symptom)
    {
        var results = Directory.CreateTempSubdirectory("swarm");
        var on = await ChildProgram.Run("Game.Scenarios", "hunt", scenario, "--set", $"Server:{bug}=true", "--out", results.FullName);
        var off = await ChildProgram.Run("Game.Scenarios", "hunt", scenario, "--out", results.FullName);
        results.Delete(recursive: true);

        Assert.That(on.ExitCode, Is.EqualTo(1), on.Output);
        Assert.That(on.Output, Does.Contain(symptom).And.Contain("Repro: "));
        Assert.That(off.ExitCode, Is.Zero, off.Output);
    }
}
