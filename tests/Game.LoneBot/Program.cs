using Game.Bots;
using Microsoft.Extensions.DependencyInjection;
using Swarm;

await using var services = new ServiceCollection()
    .AddSwarmBots()
    .AddSwarmTransport(new Uri(args[0]))
    .BuildServiceProvider();

await using var host = services.SpawnBot<GameClient>("host");
await using var guest = services.SpawnBot<GameClient>("guest");
await Task.WhenAll(host.Login(), guest.Login());

await host.Group.SendGroupInvite(guest.PlayerId);
await guest.WaitUntil(() => guest.Group.State.IncomingInvites.Count == 1);
Console.WriteLine($"{guest.Name} was invited by player {guest.Group.State.IncomingInvites[0].From.Value}.");
