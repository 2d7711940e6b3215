using System.Text.Json.Nodes;
using Swarm.Agent.Tests.Support;

namespace Swarm.Agent.Tests.Timeline;

[Parallelizable(ParallelScope.All), FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
public sealed class TimelineTests
{
    [Test]
    public async Task Each_bot_has_a_track_with_its_scopes_calls_waits_and_pushes_and_each_ticket_an_arrow()
    {
        using var folder = new Scratch();
        using var run = ChildProcess.Sample(
            "Game.Scenarios",
            ["run", "GroupByTickets", "GroupInvite", "--set", "GroupSize=2", "-u", "4", "-i", "4", "--trace", "--out", folder.Root]);
        await run.ExitsWith(0);

        var events = TraceIn(folder)["traceEvents"].AsArray().ToLookup(each => (string)each["ph"]);
        var guest = (int)events["M"].First(each => (string)each["args"]["name"] == "guest")["tid"];
        string[] CategoriesOf(string phase) =>
            [.. events[phase].Where(each => (int)each["tid"] == guest).Select(each => (string)each["cat"])];
        var calls =
            Command.ResultIn(folder.Root)["operations"].AsArray().Where(row => (string)row["kind"] == "call").Sum(row => (int)row["count"]);

        Assert.That(CategoriesOf("X"), Is.SupersetOf(["scope", "call", "wait"]));
        Assert.That(CategoriesOf("i"), Does.Contain("push"));
        Assert.That(events["X"].Count(each => (string)each["cat"] == "call"), Is.EqualTo(calls));
        Assert.That(
            events["f"].Select(end => (string)end["id"]), Is.Not.Empty.And.EquivalentTo(events["s"].Select(start => (string)start["id"])));
        Assert.That(events["s"].Concat(events["f"]).Select(end => ((string)end["id"], (int)end["pid"])), Is.Unique);
    }

    [Test]
    public async Task Events_past_the_bound_are_counted_and_told()
    {
        using var folder = new Scratch();
        var release = new TaskCompletionSource();
        release.SetResult();

        var run = HeldOpen.Start(release, "--trace", "--trace-events", "4", "--out", folder.Root);

        await run.ExitsWith(0);
        Assert.That(TraceIn(folder)["traceEvents"].AsArray().Count(each => (string)each["ph"] == "X"), Is.EqualTo(4));
        Assert.That(run.Output, Does.Contain("the first 4 events; --trace-events left out 2"));
    }

    private static JsonNode TraceIn(Scratch folder) => JsonNode.Parse(File.ReadAllText(folder["trace.json"]));
}
