using System.Net;
using Grpc.Core;

namespace Game.Tests.Backend;

public sealed class RuleTests
{
    private static IEnumerable<TestCaseData> Refusals()
    {
        yield return Case("a group of one seat", StatusCode.InvalidArgument, bot => bot.Group.CreateGroup(seats: 1));
        yield return Case("inviting nobody", StatusCode.InvalidArgument, bot => bot.Group.SendGroupInvite(null));
        yield return Case("inviting oneself", StatusCode.InvalidArgument, bot => bot.Group.SendGroupInvite(bot.PlayerId));
        yield return Case("inviting a stranger", StatusCode.NotFound, bot => bot.Group.SendGroupInvite(new() { Value = long.MaxValue }));
        yield return Case("accepting without an invite", StatusCode.NotFound, bot => bot.Group.AcceptGroupInvite(1));
        yield return Case("leaving no group", StatusCode.FailedPrecondition, bot => bot.Group.LeaveGroup());
        yield return Case("chat outside the lobby", StatusCode.FailedPrecondition, bot => bot.Lobby.SendChat("hello"));
        yield return Case("a long chat line", StatusCode.InvalidArgument, bot => bot.Lobby.SendChat(new string('x', 201)));
        yield return Case("a cell outside the zone", StatusCode.InvalidArgument, bot => bot.Zone.Teleport(64, 0));
        yield return Case("a guest's profile", StatusCode.NotFound, bot => bot.Profile.GetProfile(bot.PlayerId));

        static TestCaseData Case(string what, StatusCode code, Func<GameClient, Task> act) =>
            new TestCaseData(code, act).SetArgDisplayNames(what);
    }

    [TestCaseSource(nameof(Refusals))]
    public async Task The_game_refuses(StatusCode code, Func<GameClient, Task> act)
    {
        await using var bots = new LoneBots(SharedBackend.Server);
        var bot = await bots.LoggedIn();

        Assert.That((await Assert.ThrowsAsync<RpcException>(() => act(bot))).StatusCode, Is.EqualTo(code));
    }

    [TestCase(null)]
    [TestCase("not a token")]
    [TestCase("AQAAAAAAAACJWoOsogEAAC9GCF_MBCQkvgkhAAuu")]
    public async Task A_token_that_the_backend_did_not_issue_is_refused(string? token)
    {
        await using var bots = new LoneBots(SharedBackend.Server);
        var bot = await bots.LoggedIn(Feeds.None);
        bot.Connection.Token = token;

        Assert.That((await Assert.ThrowsAsync<RpcException>(bot.Group.Subscribe)).StatusCode, Is.EqualTo(StatusCode.Unauthenticated));
        var rest = await Assert.ThrowsAsync<HttpRequestException>(() => bot.Web.GetUser(bot.PlayerId));
        Assert.That(rest.StatusCode, Is.EqualTo(HttpStatusCode.Unauthorized));
    }

    [Test]
    public async Task Client_and_backend_keep_the_same_newest_invites()
    {
        await using var bots = new LoneBots(SharedBackend.Server);
        var popular = await bots.LoggedIn();
        var hosts = new List<PlayerId>();
        while (hosts.Count < 18)
        {
            var host = await bots.LoggedIn(Feeds.None);
            await host.Group.SendGroupInvite(popular.PlayerId);
            hosts.Add(host.PlayerId);
        }

        await popular.WaitUntil(() => popular.Group.State.IncomingInvites.Any(invite => invite.From == hosts[^1]));
        var fromPushes = popular.Group.State.IncomingInvites;
        await popular.Connection.Disconnect();
        await popular.Reconnect();

        Assert.That(fromPushes.Select(invite => invite.From), Is.EqualTo(hosts[2..]));
        Assert.That(popular.Group.State.IncomingInvites, Is.EqualTo(fromPushes));
    }

    [Test]
    public async Task A_frozen_backend_holds_pings_and_answers_the_rest()
    {
        await using var server = await GameBackend.Start(new());
        await using var bots = new LoneBots(server);
        var bot = await bots.LoggedIn();
        using var frozen = await bot.Connection.Http.PostAsync("/freeze?ms=600000", null);

        var ping = bot.Ping.Send();
        Assert.That(() => server.Stats.Calls, Does.ContainKey("game.PingService/Ping").After(60_000, 10));
        await bot.Group.CreateGroup(seats: 2);

        Assert.That(server.Stats.Calls["game.PingService/Ping"], Is.EqualTo(1));
        Assert.That(ping.IsCompleted, Is.False);
    }

    [Test]
    public async Task A_program_that_references_only_the_bots_logs_in_and_invites()
    {
        var (exitCode, output) = await ChildProgram.Run("Game.LoneBot", SharedBackend.Server.WebSocket.ToString());

        Assert.That(output, Does.StartWith("guest was invited by player "));
        Assert.That(exitCode, Is.Zero);
    }
}
