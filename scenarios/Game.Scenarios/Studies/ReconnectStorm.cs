using Grpc.Core;

namespace Game.Scenarios;

[Description("The backend drops 5,000 players at once, who come back with jittered back-off. Bottleneck: Server:SlowLogin.")]
[Load(Instances = 5000)]
[Threshold("Back online p99 < 15s")]
public sealed class ReconnectStorm : GameScenario
{
    private static readonly TimeSpan Patience = TimeSpan.FromMinutes(1);

    private GameClient _player = null!;

    [ScenarioOption("The longest pause before the first try. Before each further one, it is twice that.")]
    public TimeSpan BackOff { get; set; } = TimeSpan.FromSeconds(2);

    public override Task SetUp(ISwarmAgent swarm)
    {
        _player = SpawnClient("player");
        return LoginWithBackOff(swarm);
    }

    public override async Task Run(ISwarmAgent swarm)
    {
        var dropped = _player.Connection.ExpectDrop(Patience);
        await swarm.Blackboard.Tickets.PlaceTicket(new Online(_player.PlayerId));
        await swarm.Blackboard.Barrier("storm", swarm.PlannedInstances, Patience);

        var start = swarm.Metrics.Now;
        await Task.WhenAll(swarm.Iteration == 0 ? DropAndInviteEveryone(swarm) : Task.CompletedTask, ComeBack());
        await swarm.Blackboard.Barrier("calm", swarm.PlannedInstances, Patience);

        async Task ComeBack()
        {
            await dropped;
            await swarm.Think(TimeSpan.Zero, BackOff);
            await LoginWithBackOff(swarm);
            await _player.WaitUntil(() => _player.Group.State.IncomingInvites.Count == 1);
            swarm.Metrics.RecordSince("Back online", start);
        }
    }

    // The invites go out while players are away, so a player whose state is true has one.
    private async Task DropAndInviteEveryone(ISwarmAgent swarm)
    {
        var admin = SpawnClient("operator");
        await admin.Login(Feeds.None);
        await admin.Admin.DropConnections();
        foreach (var batch in Enumerable.Range(0, swarm.PlannedInstances).Chunk(100))
        {
            var players = await swarm.Blackboard.Tickets.TryGetTickets<Online>(batch.Length, includeOwn: true).ThrowIfTicketIsNull();
            await Task.WhenAll(players.Select(online => admin.Group.SendGroupInvite(online.Player)));
        }
    }

    private async Task LoginWithBackOff(ISwarmAgent swarm)
    {
        using var busy = _player.ExpectErrors(StatusCode.Unavailable);
        for (var tries = 1; ; tries++)
        {
            try
            {
                await _player.Login();
                return;
            }
            catch (RpcException error) when (error.StatusCode == StatusCode.Unavailable && tries < 30)
            {
                await swarm.Think(TimeSpan.Zero, BackOff * 2);
            }
        }
    }

    private sealed record Online(PlayerId Player) : SwarmTicketBase;
}
