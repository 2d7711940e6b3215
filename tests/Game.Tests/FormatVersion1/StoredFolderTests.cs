using System.Text.Json.Nodes;
using Game.Scenarios;

namespace Game.Tests;

/// <summary>
/// Users keep result folders as baselines and in bug reports, so every release must open <c>last-seat</c>, which the first one wrote
/// (only its paths were changed). If one of these fails, mend the reader and leave the folder as it is.
/// </summary>
[FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
internal sealed class StoredFolderTests
{
    private const string Cause = "Assert.That(seated, Has.One.True)";

    private static readonly string Stored = Path.Combine(AppContext.BaseDirectory, "FormatVersion1", "last-seat");

    private readonly string _out = Directory.CreateTempSubdirectory("swarm-stored-").FullName;

    [TearDown]
    public void DeleteOutput() => Directory.Delete(_out, recursive: true);

    [Test]
    public async Task Report_gives_the_same_verdict_figures_and_story()
    {
        Assert.That(await GameApp.Create().Run("report", Stored, "--out", _out), Is.EqualTo(1));

        AssertKept(ResultIn(Stored), ResultIn(_out));
        Assert.That(File.ReadAllText(Path.Combine(_out, "report.html")), Does.Contain(Cause).And.Contain("inviteAccepted"));
    }

    [Test]
    public async Task Compare_finds_no_regression_from_the_run_to_itself()
    {
        var (exitCode, output) = await ChildProgram.Run("Game.Scenarios", "compare", Stored, Path.Combine(Stored, "result.json"));

        Assert.That(exitCode, Is.Zero, output);
        Assert.That(output, Does.Contain("Account.Login").And.Contain("30.2"));
    }

    [Test]
    public async Task Repro_runs_the_failed_iteration_again_with_its_seed()
    {
        await using var server = await GameBackend.Start(new() { LastSeatBug = true, RaceWindowMs = 4000 });

        var exitCode = await GameApp.Create().Run("repro", Stored, "dbbc4b7c", "--target", $"{server.WebSocket}", "--out", _out);

        var result = ResultIn(_out);
        Assert.That(Stalls.ExitCodeApartFrom(exitCode, [.. result["reasons"].AsArray().GetValues<string>()]), Is.EqualTo(1));
        var failure = result["failures"].AsArray().Single();
        Assert.That(((int)result["seed"], (int)failure["iteration"], (string)failure["cause"]), Is.EqualTo((7, 1, Cause)));
    }

    private static JsonNode ResultIn(string folder) => JsonNode.Parse(File.ReadAllText(Path.Combine(folder, "result.json")));

    // A later release may add fields, but it may not lose or change one.
    private static void AssertKept(JsonNode stored, JsonNode written)
    {
        if (stored is JsonObject fields)
        {
            foreach (var (name, value) in fields.Where(field => field.Value is not null))
            {
                Assert.That(written[name], Is.Not.Null, value.GetPath());
                AssertKept(value, written[name]);
            }
        }
        else if (stored is JsonArray items)
        {
            Assert.That(written.AsArray(), Has.Count.EqualTo(items.Count), items.GetPath());
            items.Zip(written.AsArray()).ToList().ForEach(pair => AssertKept(pair.First, pair.Second));
        }
        else
        {
            Assert.That(written?.ToJsonString(), Is.EqualTo(stored?.ToJsonString()), stored?.GetPath());
        }
    }
}
