using Game.Scenarios.Exploring;
using static Grpc.Core.StatusCode;

namespace Game.Scenarios;

[Description("Four players do all that groups, friends and rewards offer, legal or not, and come and go. explore searches it for bugs.")]
public sealed class ExploreGame : GameScenario
{
    private static readonly string[] Names = ["ann", "bob", "cat", "dan"];
    private static readonly int[] OddSeats = [GroupRules.MaxSeats, GroupRules.MaxSeats + 1, 1, 0];
    private static readonly bool[] Either = [true, false];
    private static readonly PlayerId Nobody = new();
    private static readonly TimeSpan PushTime = TimeSpan.FromSeconds(5);

    [ScenarioOption("How many moves an iteration plays."), Range(1, 1000)]
    public int Steps { get; set; } = 40;

    public override async Task Run(ISwarmAgent swarm)
    {
        var players = Array.ConvertAll(Names, SpawnClient);
        await Task.WhenAll(players.Select(player => player.Login(Feeds.Personal)));
        var game = new RefereedGame(players, () => SpawnServer("server"));

        DeclareProperties(swarm, game);
        await swarm.Explore(Steps, moves =>
        {
            AddGroupMoves(moves, game, players);
            AddFriendMoves(moves, game, players);
            AddRewardMoves(moves, game, players);
            AddNetworkMoves(moves, game, players);
            moves.Think(TimeSpan.Zero, TimeSpan.FromMilliseconds(100));
        });
    }

    private static void DeclareProperties(ISwarmAgent swarm, RefereedGame game)
    {
        var groups = game.Online.Select(player => player.Group.State);
        var wallets = game.Online.Select(player => player.Rewards.State);
        swarm.Always("no group is over its seats", () => groups.All(group => group.Members.Count <= group.Seats));
        swarm.Always("nothing is paid twice", () => !game.Online.Any(game.IsOverpaid));

        // What may be done succeeds, and all else is refused.
        Always("group calls get the answers that the rules give", () => game.Groups.Objection);
        Always("friend calls get the answers that the rules give", () => game.Friends.Objection);
        Always("claims get the answers that the rules give", () => game.RewardObjection);

        // All players are held to one state, so they agree with each other. No reconnect changes that state, so none may change what
        // a player knows.
        Eventually("players know their groups and invites", game.WrongAboutGroups);
        Eventually("players know their friends and who is online", game.WrongAboutFriends);
        Eventually("players know their coins and quests", game.WrongAboutRewards);

        swarm.Sometimes("a group is full", () => groups.Any(group => group.Members.Count == group.Seats && group.Seats > 0));
        swarm.Sometimes("invites are at their limit", () => groups.Any(one => one.IncomingInvites.Count == GroupRules.MaxInvites));
        swarm.Sometimes("a friend is offline", () => game.Online.Any(player => player.Friends.State.Friends.Any(friend => !friend.Online)));
        swarm.Sometimes("a player has won three matches", () => wallets.Any(wallet => wallet.IsFinished(QuestId.WinThreeMatches)));

        void Always(string name, Func<string?> wrong) => swarm.Always(name, () => wrong() is null, () => $"{wrong()}");
        void Eventually(string name, Func<string?> wrong) => swarm.Eventually(name, () => wrong() is null, () => $"{wrong()}", PushTime);
    }

    private static void AddGroupMoves(Moves moves, RefereedGame game, GameClient[] players)
    {
        var online = game.Online.Where(_ => game.Groups.HasRoom);
        var single = online.Where(player => player.Group.State.GroupId is null);
        var grouped = online.Where(player => player.Group.State.GroupId is not null);
        moves
            .Add("create a group", single, Moves.Range(2, 4), game.Create, weight: 2)
            .Add("create an odd group", online, OddSeats, game.Create, weight: 0.5).MayRefuse(FailedPrecondition, InvalidArgument)
            .Add("invite", online, players, (host, guest) => game.Invite(host, guest.PlayerId)).MayRefuse(InvalidArgument)
            .Add("invite to own group", grouped, players, (host, guest) => game.Invite(host, guest.PlayerId),
                when: (_, guest) => guest.Group.State.GroupId is null, weight: 2)
            .Add("invite everybody", grouped, host => game.InviteAll(host, players.Except([host])), weight: 2).Alone()
            .Add("invite nobody", online, host => game.Invite(host, Nobody), weight: 0.1).MayRefuse(NotFound)
            .Add("invite many times", online, players, Moves.Range(GroupRules.MaxInvites - 1, GroupRules.MaxInvites + 1),
                (host, guest, times) => game.InviteAll(host, Enumerable.Repeat(guest, times)),
                when: (host, guest, _) => host != guest, weight: 0.2).Alone()
            .Add("accept an invite", single, guest => guest.Group.State.IncomingInvites.Select(one => one.GroupId), game.Join, weight: 4)
            .MayRefuse(NotFound, ResourceExhausted)
            .Add("join the group of", online, players, (guest, member) => game.Join(guest, member.Group.State.GroupId ?? 0))
            .MayRefuse(FailedPrecondition, NotFound, ResourceExhausted)
            .Add("leave", online, game.Leave).MayRefuse(FailedPrecondition);
    }

    // The rules do not say whether the second of two players who accept each other at the same moment is refused.
    private static void AddFriendMoves(Moves moves, RefereedGame game, GameClient[] players) => moves
        .Add("ask a friend", game.Online, players, (player, other) => game.AskFriend(player, other.PlayerId), weight: 2)
        .MayRefuse(FailedPrecondition)
        .Add("ask nobody", game.Online, player => game.AskFriend(player, Nobody), weight: 0.1).MayRefuse(NotFound)
        .Add("accept a friend", game.Online, players, game.AcceptFriend,
            when: (player, other) => player.Friends.State.IncomingRequests.Contains(other.PlayerId) && !game.IsAcceptingFriend(other))
        .MayRefuse(NotFound)
        .Add("accept anyone", game.Online, players, game.AcceptFriend, when: (_, other) => !game.IsAcceptingFriend(other), weight: 0.5)
        .MayRefuse(NotFound);

    private static void AddRewardMoves(Moves moves, RefereedGame game, GameClient[] players) => moves
        .Add("claim", game.Online, Enum.GetValues<QuestId>(), game.Claim, weight: 2).MayRefuse(NotFound, FailedPrecondition).Anytime()
        .Add("claim, drop, claim again", game.Online, Enum.GetValues<QuestId>(), Moves.Range(0, 3), game.ClaimOnBadLine,
            when: (player, quest, _) => quest != QuestId.Unspecified && player.Rewards.State.IsFinished(quest), weight: 0.3)
        .Add("win matches", players, Moves.Range(1, 4), game.PlayMatches,
            when: (_, _) => game.Online.Count() == players.Length, weight: 0.7).Alone();

    private static void AddNetworkMoves(Moves moves, RefereedGame game, GameClient[] players) => moves
        .Add("reconnect", game.Online, game.Reconnect)
        .Add("go offline", game.Online, Either, game.GoOffline, weight: 0.5)
        .Add("come back", players.Except(game.Online), game.ComeBack, weight: 2)
        .Add("lag", game.Online, weight: 0.3, move: async player =>
        {
            using var hold = player.Network.HoldNextPush();
            await Task.Delay(TimeSpan.FromMilliseconds(5), player.Runtime.Time);
        });
}
