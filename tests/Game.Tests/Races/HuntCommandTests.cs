using System.Text.RegularExpressions;

namespace Game.Tests.Races;

[Explicit, Category("External"), NonParallelizable]
public sealed class HuntCommandTests
{
    [Test]
    public async Task The_command_of_a_hunt_fails_in_19_of_20_new_processes()
    {
        var results = Directory.CreateTempSubdirectory("swarm");
        var hunt = await ChildProgram.Run(
            "Game.Scenarios", "hunt", "TwoInvitesOneSeat", "--set", "Server:LastSeatBug=true", "--out", results.FullName);
        var command = Regex.Match(hunt.Output, """Repro: .+ repro ['"]?(.+?)['"]? (\w+)\s*$""");
        Assert.That(command.Success, hunt.Output);

        List<string> outputs = [];
        while (outputs.Count < 20)
        {
            var folder = Path.Combine(results.FullName, $"repro-{outputs.Count}");
            var repro =
                await ChildProgram.Run("Game.Scenarios", "repro", command.Groups[1].Value, command.Groups[2].Value, "--out", folder);
            outputs.Add(repro.ExitCode == 1 ? repro.Output : "");
        }

        results.Delete(recursive: true);
        Assert.That(outputs.Count(output => output.Contains("Reproduced:", StringComparison.Ordinal)), Is.AtLeast(19), hunt.Output);
    }
}
