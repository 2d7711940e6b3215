using System.Text.RegularExpressions;

namespace Game.Tests.Races;

[NonParallelizable]
public sealed class HuntCommandTests
{
    // A hold decides this race outright, so it cannot be missed by chance. The shorter timeout is what each failure takes.
    [Test, Explicit, Category("External")]
    public Task The_command_of_a_hunt_fails_in_19_of_20_new_processes() => Check("InviteNewcomer", "LostPushBug", "--wait-timeout", "2s");

    [TestCase("TwoInvitesOneSeat", "LastSeatBug")]
    [TestCase("ClaimOnBadLine", "DoubleRewardBug")]
    [Explicit, Category("FullSize"), NonParallelizable]
    public Task So_does_that_of_a_race_inside_the_backend(string scenario, string bug) => Check(scenario, bug);

    private static async Task Check(string scenario, string bug, params string[] flags)
    {
        var results = Directory.CreateTempSubdirectory("swarm");
        var hunt = await ChildProgram.Run(
            "Game.Scenarios",
            ["hunt", scenario, "--set", $"Server:{bug}=true", "--seed", "1", "--time-limit", "1m", "--out", results.FullName, .. flags]);
        var command = Regex.Match(hunt.Output, """Repro: .+ repro ['"]?(.+?)['"]? (\w+)\s*$""");
        Assert.That(command.Success, hunt.Output);
        var (folder, failure) = (command.Groups[1].Value, command.Groups[2].Value);

        // Two at a time, so that each has the other core busy.
        var repros = new (int ExitCode, string Output)[20];
        await Parallel.ForAsync(0, repros.Length, new ParallelOptions { MaxDegreeOfParallelism = 2 }, async (index, _) =>
            repros[index] = await ChildProgram.Run(
                "Game.Scenarios", "repro", folder, failure, "--out", Path.Combine(results.FullName, $"repro-{index}")));

        results.Delete(recursive: true);
        var missed = repros.Where(repro => repro.ExitCode != 1 || !repro.Output.Contains("Reproduced:", StringComparison.Ordinal));
        Assert.That(missed.Select(repro => repro.Output).ToList(), Has.Count.AtMost(1), hunt.Output);
    }
}
