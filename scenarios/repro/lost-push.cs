// An invite that is sent between login and subscribe is lost. Fails against Game.DevServer --LostPushBug.
//   dotnet run scenarios/repro/lost-push.cs --target ws://127.0.0.1:5000/ws
#:project ../Game.Bots/Game.Bots.csproj

using Game.Bots;
using Swarm;

return await BotScript.Run(args, (services, target) => services.AddSwarmTransport(target), async script =>
{
    var host = script.Spawn<GameClient>("host");
    var guest = script.Spawn<GameClient>("guest");
    await host.Login();

    // The guest is logged in, and its subscription waits in the network until the invite has been sent.
    var subscription = guest.Network.HoldNextRequest("Subscribe");
    var login = guest.Login();
    await subscription.Reached;
    await host.Group.SendGroupInvite(guest.PlayerId);
    subscription.Release();
    await login;

    BotScript.Check(guest.Group.State.IncomingInvites.Count == 1, "the guest learns of the invite");
});
