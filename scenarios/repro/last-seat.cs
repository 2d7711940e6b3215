// Two players take a group's last seat. Fails against Game.DevServer --LastSeatBug.
//   dotnet run scenarios/repro/last-seat.cs --target ws://127.0.0.1:5000/ws
#:project ../Game.Bots/Game.Bots.csproj

using Game.Bots;
using Grpc.Core;
using Swarm;

return await BotScript.Run(args, (services, target) => services.AddSwarmTransport(target), Play, tries: 20);

static async Task Play(BotScript script)
{
    var host = script.Spawn<GameClient>("host");
    var ann = script.Spawn<GameClient>("ann");
    var bob = script.Spawn<GameClient>("bob");
    await Task.WhenAll(host.Login(), ann.Login(), bob.Login());

    var group = (await host.Group.CreateGroup(seats: 2)).GroupId;
    await Task.WhenAll(host.Group.SendGroupInvite(ann.PlayerId), host.Group.SendGroupInvite(bob.PlayerId));

    // Both requests wait in the network until both are there, and then reach the backend together.
    var annsRequest = ann.Network.HoldNextRequest("AcceptGroupInvite");
    var bobsRequest = bob.Network.HoldNextRequest("AcceptGroupInvite");
    var seated = Task.WhenAll(TakeSeat(ann, group), TakeSeat(bob, group));
    await Task.WhenAll(annsRequest.Reached, bobsRequest.Reached);
    annsRequest.Release();
    bobsRequest.Release();

    BotScript.Check((await seated).Count(got => got) == 1, "exactly one of the two gets the last seat");
}

static async Task<bool> TakeSeat(GameClient player, long group)
{
    try
    {
        await player.Group.AcceptGroupInvite(group);
        return true;
    }
    catch (RpcException full) when (full.StatusCode == StatusCode.ResourceExhausted)
    {
        return false;
    }
}
