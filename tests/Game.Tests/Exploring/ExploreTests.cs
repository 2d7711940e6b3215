using System.Globalization;
using System.Text.RegularExpressions;
using Game.Scenarios;

namespace Game.Tests.Exploring;

public sealed class ExploreTests
{
    [Test]
    public Task Groups_keep_their_properties() => GameApp.Create().Explore<ExploreGroups>("--target", $"{SharedBackend.Server.WebSocket}");

    [TestCase(true, 1)]
    [TestCase(false, 0)]
    public async Task A_replay_fails_only_with_its_bug(bool hasBug, int exitCode)
    {
        await using var server = await GameBackend.Start(new() { LastSeatBug = hasBug, RaceWindowMs = 50 });
        var app = GameApp.Create().AddScenario<LastSeatTakenTwice>();

        var run = await RunReport.Of(
            folder => app.Run("run", nameof(LastSeatTakenTwice), "--target", $"{server.WebSocket}", "--out", folder));

        Assert.That(run.ExitCodeApartFromStalls, Is.EqualTo(exitCode));
        Assert.That(run.Reasons.Any(reason => reason.Contains("over its seats", StringComparison.Ordinal)), Is.EqualTo(hasBug));
    }

    [TestCase("LastSeatBug", true)]
    [TestCase("DoubleRewardBug", true)]
    [TestCase("LostPushBug", true)]
    [TestCase("LostPushBug", false)]
    [Explicit, Category("FullSize"), NonParallelizable]
    public async Task ExploreGame_finds_a_bug_that_is_on_in_a_few_moves(string bug, bool isOn)
    {
        var results = Directory.CreateTempSubdirectory("swarm");
        var (exitCode, output) = await ChildProgram.Run(
            "Game.Scenarios", "explore", "ExploreGame", "--time-limit", "25s", "--set", $"Server:{bug}={isOn}", "--out", results.FullName);
        results.Delete(recursive: true);

        var lengths = Regex.Matches(output, @"After (\d+) move")
            .Select(match => int.Parse(match.Groups[1].Value, CultureInfo.InvariantCulture));
        Assert.That(exitCode, Is.EqualTo(isOn ? 1 : 0), output);
        Assert.That(lengths, Has.All.LessThanOrEqualTo(8), output);
    }
}
