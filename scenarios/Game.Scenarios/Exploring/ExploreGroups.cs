using Grpc.Core;

namespace Game.Scenarios;

[Description("Three players make, join and leave groups at random. A small start for explore; ExploreGame is the thorough one.")]
public sealed class ExploreGroups : GameScenario
{
    public override async Task Run(ISwarmAgent swarm)
    {
        GameClient[] players = [SpawnClient("ann"), SpawnClient("bob"), SpawnClient("cat")];
        await Task.WhenAll(players.Select(player => player.Login()));
        var groups = players.Select(player => player.Group.State).ToList();

        swarm.Always("no group is over its seats", () => groups.All(group => group.Members.Count <= group.Seats));
        swarm.Eventually("members agree on the list", () => groups.All(one =>
            groups.All(other => other.GroupId != one.GroupId || other.Members.SequenceEqual(one.Members))));
        swarm.Sometimes("a group is full", () => groups.Any(group => group.Seats > 0 && group.Members.Count == group.Seats));

        await swarm.Explore(steps: 30, moves => moves
            .Add("create", players, Moves.Range(2, 4), (a, seats) => a.Group.CreateGroup(seats),
                when: (a, _) => a.Group.State.GroupId is null, weight: 4)
            .MayRefuse(StatusCode.FailedPrecondition)
            .Add("invite", players, players, (a, b) => a.Group.SendGroupInvite(b.PlayerId), when: (a, b) => a != b, weight: 2)
            .Add("accept", players, a => a.Group.State.IncomingInvites, (a, invite) => a.Group.AcceptGroupInvite(invite.GroupId),
                when: (a, _) => a.Group.State.GroupId is null, weight: 4)
            .MayRefuse(StatusCode.FailedPrecondition, StatusCode.NotFound, StatusCode.ResourceExhausted)
            .Add("leave", players, a => a.Group.LeaveGroup(), when: a => a.Group.State.GroupId is not null)
            .MayRefuse(StatusCode.FailedPrecondition));
    }
}
