using Grpc.Core;

namespace Game.Scenarios;

[Description("Signs up on the web site, logs in to the game, and sees one profile in both.")]
public sealed class AccountAndProfile : GameScenario
{
    public override async Task Run(ISwarmAgent swarm)
    {
        var browser = SpawnClient("browser");
        var player = await browser.Web.SignUp("Ada", "correct horse");

        var game = SpawnClient("game");
        using (game.ExpectErrors(StatusCode.Unauthenticated))
        {
            await Assert.ThrowsAsync<RpcException>(() => game.Account.LoginAs(player, "wrong horse"));
        }

        await game.Account.LoginAs(player, "correct horse");
        await game.Profile.SetMotto("First in, last out");

        Assert.That((await game.Profile.GetProfile(player)).Name, Is.EqualTo("Ada"));
        Assert.That(await browser.Web.GetUser(player), Is.EqualTo(new WebUser(player.Value, "Ada", "First in, last out")));
    }
}
