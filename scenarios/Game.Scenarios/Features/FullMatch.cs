namespace Game.Scenarios;

[Description("From friends to group, matchmaking, match, rewards and quest. Of every five instances, one is a dedicated server.")]
[Load(Instances = 5)]
public sealed class FullMatch : GameScenario
{
    private const int Players = 4;
    private const string RewardsSeen = "rewards seen";

    private long _rewardsBefore;

    private enum Role
    {
        Server,
        Player,
    }

    [ScenarioOption("How long a match lasts.")]
    public TimeSpan MatchLength { get; set; } = TimeSpan.FromSeconds(2);

    public override async Task BeforeRun(ISwarmAgent swarm) => _rewardsBefore = await SpawnClient("operator").Admin.CountRewards();

    public override async Task Run(ISwarmAgent swarm)
    {
        var role = await swarm.Blackboard.RoundRobinRole((Role.Server, 1), (Role.Player, Players));
        await (role == Role.Server ? Host(swarm, SpawnServer("server")) : Play(swarm, SpawnClient("player")));
    }

    public override async Task AfterRun(ISwarmAgent swarm)
    {
        var granted = await SpawnClient("auditor").Admin.CountRewards() - _rewardsBefore;
        Assert.That(await swarm.Blackboard.ReadCounter(RewardsSeen), Is.EqualTo(granted), "Rewards seen by bots, against rewards granted");
    }

    private async Task Host(ISwarmAgent swarm, DedicatedServer server)
    {
        var ready = await swarm.Blackboard.Tickets.TryGetTickets<Ready>(Players).ThrowIfTicketIsNull();
        var lineup = new Lineup(Queue: $"match-{ready[0].Player.Value}", Leader: ready[0].Player, Friend: ready[1].Player);
        await Task.WhenAll(ready.Select(ticket => swarm.Blackboard.Tickets.PlaceTicket(lineup, key: KeyOf(ticket.Player))));

        await server.Register(lineup.Queue);
        await server.PlayMatch(MatchLength);
    }

    private async Task Play(ISwarmAgent swarm, GameClient player)
    {
        await player.Login(Feeds.Personal);
        var rewards = 0;
        player.Rewards.Subscription.Listen(update => rewards += update.Granted is null ? 0 : 1);

        await swarm.Blackboard.Tickets.PlaceTicket(new Ready(player.PlayerId));
        var lineup = await swarm.Blackboard.Tickets.TryGetTicket<Lineup>(key: KeyOf(player.PlayerId)).ThrowIfTicketIsNull();
        await EnterQueue(player, lineup);

        await player.WaitUntil(() => player.Match.State.LastResult is not null, MatchLength + TimeSpan.FromSeconds(20));
        await player.WaitUntil(() => player.Rewards.State.IsFinished(QuestId.PlayAMatch));
        await player.Rewards.ClaimQuest(QuestId.PlayAMatch);
        await player.WaitUntil(() => player.Rewards.State.Quests[QuestId.PlayAMatch].Claimed);

        swarm.Metrics.Count(RewardsSeen, rewards);
        await swarm.Blackboard.Increment(RewardsSeen, rewards);
        Assert.That(rewards, Is.EqualTo(2), "One reward for the match and one for the quest");
    }

    // Two of the four become friends and queue as a group. The other two queue alone.
    private static async Task EnterQueue(GameClient player, Lineup lineup)
    {
        if (player.PlayerId == lineup.Friend)
        {
            await AcceptFriend(player);
            await AcceptInvite(player);
            return;
        }

        if (player.PlayerId == lineup.Leader)
        {
            await player.Friends.SendFriendRequest(lineup.Friend);
            await player.WaitUntil(() => player.Friends.State.IsOnline(lineup.Friend));
            await player.Group.SendGroupInvite(lineup.Friend);
            await player.WaitUntil(() => player.Group.State.Members.Count == 2);
        }

        await player.Match.FindMatch(lineup.Queue);
    }

    private static string KeyOf(PlayerId player) => $"player-{player.Value}";

    private sealed record Ready(PlayerId Player) : SwarmTicketBase;

    private sealed record Lineup(string Queue, PlayerId Leader, PlayerId Friend) : SwarmTicketBase;
}
