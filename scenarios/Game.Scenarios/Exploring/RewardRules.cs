using System.Collections.Immutable;
using Grpc.Core;

namespace Game.Scenarios.Exploring;

/// <summary>The coins and quests that one player is promised.</summary>
internal sealed record RewardRules(int Played = 0, int Won = 0)
{
    private const int CoinsForPlaying = 10;
    private const int CoinsForWinning = 50;

    private ImmutableSortedSet<QuestId> Claimed { get; init; } = [];

    private Quest[] Quests =>
    [
        QuestOf(QuestId.Welcome, done: 0, goal: 0, coins: 100),
        QuestOf(QuestId.PlayAMatch, Played, goal: 1, coins: 25),
        QuestOf(QuestId.WinThreeMatches, Won, goal: 3, coins: 200),
    ];

    private int MatchCoins => (Won * CoinsForWinning) + ((Played - Won) * CoinsForPlaying);

    /// <summary>What the player has once every finished quest is claimed.</summary>
    public int MostCoins => MatchCoins + Quests.Where(quest => quest.Progress >= quest.Goal).Sum(quest => quest.Coins);

    public static string KnownTo(GameClient player) => Text(player.Rewards.State.Coins, player.Rewards.State.Quests.Values);

    public RewardRules AfterMatch(bool won) => this with { Played = Played + 1, Won = Won + (won ? 1 : 0) };

    /// <summary>The reply is 1 if this claim paid.</summary>
    public Ruling<RewardRules> Claim(QuestId id) => Array.Find(Quests, quest => quest.Id == id) switch
    {
        null => new(this, StatusCode.NotFound),
        var quest when quest.Progress < quest.Goal => new(this, StatusCode.FailedPrecondition),
        var quest => new(this with { Claimed = Claimed.Add(id) }, Value: quest.Claimed ? 0 : 1),
    };

    public override string ToString() => Text(MatchCoins + Quests.Where(quest => quest.Claimed).Sum(quest => quest.Coins), Quests);

    private static string Text(int coins, IEnumerable<Quest> quests) => $"{coins} coins, " + string.Join(
        ", ",
        quests.OrderBy(quest => quest.Id)
            .Select(quest => $"{quest.Id} {quest.Progress}/{quest.Goal} for {quest.Coins}{(quest.Claimed ? " claimed" : "")}"));

    private Quest QuestOf(QuestId id, int done, int goal, int coins) =>
        new() { Id = id, Progress = Math.Min(done, goal), Goal = goal, Coins = coins, Claimed = Claimed.Contains(id) };
}
