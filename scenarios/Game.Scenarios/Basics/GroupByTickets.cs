namespace Game.Scenarios;

[Description("Players in separate instances find each other on the blackboard and form full groups.")]
[Load(Instances = 60)]
public sealed class GroupByTickets : GameScenario
{
    private enum Role
    {
        Leader,
        Member,
    }

    [ScenarioOption("Players in a group, its leader included.")]
    [Range(2, 100)]
    public int GroupSize { get; set; } = 4;

    public override async Task Run(ISwarmAgent swarm)
    {
        var role = await swarm.Blackboard.RoundRobinRole((Role.Leader, 1), (Role.Member, GroupSize - 1));
        var player = SpawnClient(role.ToString());
        await player.Login();

        await (role == Role.Leader ? Lead(swarm, player) : Join(swarm, player));

        await player.WaitUntil(() => player.Group.State.Members.Count == GroupSize);
        Assert.That(player.Group.State.Members, Is.Unique.And.Contains(player.PlayerId));
    }

    private async Task Lead(ISwarmAgent swarm, GameClient leader)
    {
        // All or none, so that a leader never holds half a group when the run ends.
        var seekers = await swarm.Blackboard.Tickets.TryGetTickets<SeekingGroup>(GroupSize - 1).ThrowIfTicketIsNull();
        await leader.Group.CreateGroup(seats: GroupSize);
        await Task.WhenAll(seekers.Select(seeker => leader.Group.SendGroupInvite(seeker.Player)));
    }

    private static async Task Join(ISwarmAgent swarm, GameClient member)
    {
        var ticket = await swarm.Blackboard.Tickets.PlaceTicket(new SeekingGroup(member.PlayerId));
        await ticket.WaitUntilTaken();
        await AcceptInvite(member);
    }

    private sealed record SeekingGroup(PlayerId Player) : SwarmTicketBase;
}
