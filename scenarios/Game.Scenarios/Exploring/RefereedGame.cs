using Grpc.Core;

namespace Game.Scenarios.Exploring;

/// <summary>A few players, every call of whom is judged by the game's rules.</summary>
internal sealed class RefereedGame(IReadOnlyList<GameClient> players, Func<DedicatedServer> spawnServer)
{
    private readonly HashSet<GameClient> _online = [.. players];
    private readonly HashSet<GameClient> _accepting = [];
    private readonly Dictionary<GameClient, Referee<RewardRules>> _rewards =
        players.ToDictionary(player => player, _ => new Referee<RewardRules>(new RewardRules()));

    private DedicatedServer? _server;

    /// <summary>Those who are logged in and have all their snapshots. What the others know is out of date.</summary>
    public IEnumerable<GameClient> Online => players.Where(_online.Contains);

    public Referee<GroupRules> Groups { get; } = new(new GroupRules());

    public Referee<FriendRules> Friends { get; } = new(new FriendRules());

    /// <summary>Null while the rules explain every answer about rewards.</summary>
    public string? RewardObjection => _rewards.Values.Select(referee => referee.Objection).FirstOrDefault(text => text is not null);

    public bool IsPlayingMatch { get; private set; }

    public bool IsAcceptingFriend(GameClient player) => _accepting.Contains(player);

    public bool IsOverpaid(GameClient player) => !IsPlayingMatch && player.Rewards.State.Coins > _rewards[player].Possible[0].MostCoins;

    // Each of these is null if one possible state has every player know what the rules say. Otherwise it names a difference.
    public string? WrongAboutGroups() => Wrong(Groups, Online, GroupRules.KnownTo, (rules, player) => rules.DueTo(Id(player)));

    public string? WrongAboutFriends() => Wrong(
        Friends, Online, FriendRules.KnownTo, (rules, player) => rules.DueTo(Id(player), id => Online.Any(other => Id(other) == id)));

    public string? WrongAboutRewards() => Online
        .Select(player => Wrong(_rewards[player], [player], RewardRules.KnownTo, (rules, _) => rules.ToString()))
        .FirstOrDefault(text => text is not null);

    public Task Create(GameClient player, int seats) => Groups.Judge(
        $"{player}'s CreateGroup",
        async () => (await player.Group.CreateGroup(seats)).GroupId,
        (rules, id) => rules.Create(Id(player), seats, id));

    public Task Invite(GameClient host, PlayerId guest) => Groups.Judge(
        $"{host}'s SendGroupInvite",
        async () => (await host.Group.SendGroupInvite(guest)).GroupId,
        (rules, id) => rules.Invite(Id(host), guest.Value, id));

    public async Task InviteAll(GameClient host, IEnumerable<GameClient> guests)
    {
        foreach (var guest in guests)
        {
            await Invite(host, guest.PlayerId);
        }
    }

    public Task Join(GameClient player, long group) => Groups.Judge(
        $"{player}'s AcceptGroupInvite", () => player.Group.AcceptGroupInvite(group), rules => rules.Accept(Id(player), group));

    public Task Leave(GameClient player) =>
        Groups.Judge($"{player}'s LeaveGroup", player.Group.LeaveGroup, rules => rules.Leave(Id(player)));

    public Task AskFriend(GameClient player, PlayerId other) => Friends.Judge(
        $"{player}'s SendFriendRequest", () => player.Friends.SendFriendRequest(other), rules => rules.Request(Id(player), other.Value));

    public async Task AcceptFriend(GameClient player, GameClient other)
    {
        _accepting.Add(player);
        try
        {
            await Friends.Judge(
                $"{player}'s AcceptFriendRequest",
                () => player.Friends.AcceptFriendRequest(other.PlayerId),
                rules => rules.Accept(Id(player), Id(other)));
        }
        finally
        {
            _accepting.Remove(player);
        }
    }

    public async Task<bool> Claim(GameClient player, QuestId quest) => await Claim(player, quest, rules => rules.Claim(quest)) == 1;

    /// <summary>The reply may be lost, so the player claims again, and cannot know which of the two claims paid.</summary>
    public async Task ClaimOnBadLine(GameClient player, QuestId quest, int dropAfterMs)
    {
        _online.Remove(player);
        var first = player.Rewards.ClaimQuest(quest);
        await Task.Delay(TimeSpan.FromMilliseconds(dropAfterMs), player.Runtime.Time);
        player.Network.Drop();
        await Refusable(first, StatusCode.Unavailable);
        await player.Reconnect();
        await Claim(player, quest, rules => rules.Claim(quest) with { Value = null });
        _online.Add(player);
    }

    /// <summary>Everybody looks for a match, though only leaders may. Four players fill one, however they are grouped.</summary>
    public async Task PlayMatches(GameClient winner, int matches)
    {
        var queue = $"explore-{Id(players[0])}";
        if (_server is null)
        {
            await (_server = spawnServer()).Register(queue);
        }

        IsPlayingMatch = true;
        for (var played = 0; played < matches; played++)
        {
            await Task.WhenAll(players.Select(player => FindMatch(player, queue)));
            await _server.WaitUntil(() => _server.Hosting.Match is not null, description: "a match");
            var reported = _server.Hosting.ReportResult(winner.PlayerId);
            await Task.WhenAll(players.Select(player =>
                _rewards[player].Judge("ReportResult", () => reported, rules => new(rules.AfterMatch(won: player == winner)))));
        }

        IsPlayingMatch = false;
    }

    public Task GoOffline(GameClient player, bool saysGoodbye)
    {
        _online.Remove(player);
        if (saysGoodbye)
        {
            return player.Connection.Disconnect();
        }

        player.Network.Drop();
        return Task.CompletedTask;
    }

    public async Task ComeBack(GameClient player)
    {
        await player.Reconnect();
        _online.Add(player);
    }

    public async Task Reconnect(GameClient player)
    {
        await GoOffline(player, saysGoodbye: false);
        await ComeBack(player);
    }

    private static long Id(GameClient player) => player.PlayerId.Value;

    private static string? Wrong<TRules>(
        Referee<TRules> referee, IEnumerable<GameClient> who, Func<GameClient, string> known, Func<TRules, GameClient, string> due)
        where TRules : notnull
    {
        var mistaken = referee.Possible
            .Select(rules => (Rules: rules, Player: who.FirstOrDefault(one => known(one) != due(rules, one)))).ToList();
        return mistaken.TrueForAll(one => one.Player is not null) && mistaken[0] is (var first, { } player)
            ? $"{player} (player {Id(player)}) knows: {known(player)}\nThe rules say: {due(first, player)}"
            : null;
    }

    private static async Task Refusable(Task call, StatusCode status)
    {
        try
        {
            await call;
        }
        catch (RpcException refusal) when (refusal.StatusCode == status)
        {
            // The caller goes on either way.
        }
    }

    private async Task FindMatch(GameClient player, string queue)
    {
        using var expected = player.ExpectErrors(StatusCode.PermissionDenied);
        await Refusable(
            Groups.Judge($"{player}'s FindMatch", () => player.Match.FindMatch(queue), rules => rules.FindMatch(Id(player))),
            StatusCode.PermissionDenied);
    }

    private Task<long> Claim(GameClient player, QuestId quest, Func<RewardRules, Ruling<RewardRules>> rule) => _rewards[player].Judge(
        $"{player}'s ClaimQuest", async () => await player.Rewards.ClaimQuest(quest) ? 1 : 0, (rules, _) => rule(rules));
}
