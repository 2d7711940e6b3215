using Grpc.Core;

namespace Game.Scenarios;

[Description("A session and its subscription outlive several access tokens, and an expired token is refused.")]
public sealed class TokenRenewal : GameScenario
{
    private static readonly TimeSpan Lifetime = TimeSpan.FromSeconds(5);

    public override async Task Run(ISwarmAgent swarm)
    {
        var player = SpawnClient("player");
        var thief = SpawnClient("thief");
        await player.Account.Login(Lifetime);
        thief.Connection.Token = player.Connection.Token;
        await player.Group.Subscribe();

        // Tokens are renewed three times a lifetime, so the first has expired when the fifth comes.
        while (player.Account.Tokens < 5)
        {
            await swarm.Think(Lifetime / 20);
        }

        await player.Group.CreateGroup(seats: 2);
        await player.WaitUntil(() => player.Group.State.GroupId is not null);

        using var expected = thief.ExpectErrors(StatusCode.Unauthenticated);
        var refusal = await Assert.ThrowsAsync<RpcException>(thief.Group.LeaveGroup);
        Assert.That(refusal?.Status.Detail, Does.Contain("expired"));
    }
}
