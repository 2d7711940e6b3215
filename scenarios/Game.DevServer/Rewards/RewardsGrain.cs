using Game.DevServer.Admin;
using Game.DevServer.Pushes;

namespace Game.DevServer.Rewards;

internal interface IRewardsGrain : IPlayerGrain
{
    Task MatchEnded(long matchId, bool won);

    /// <summary>Pays for a finished quest and marks it claimed, in one turn. Returns false if it was claimed before.</summary>
    Task<bool> Claim(QuestId id);

    /// <summary>The first half of <see cref="Claim"/>.</summary>
    Task<bool> Pay(QuestId id);

    /// <summary>The second half of <see cref="Claim"/>.</summary>
    Task MarkClaimed(QuestId id);
}

/// <summary>One player's coins and quests.</summary>
internal sealed class RewardsGrain(Feed<RewardsUpdate> feed, Counters counters) : PlayerGrain<RewardsUpdate>(feed), IRewardsGrain
{
    private const int CoinsForPlaying = 10;
    private const int CoinsForWinning = 50;

    private readonly Quest[] _quests =
    [
        new() { Id = QuestId.Welcome, Goal = 0, Coins = 100 },
        new() { Id = QuestId.PlayAMatch, Goal = 1, Coins = 25 },
        new() { Id = QuestId.WinThreeMatches, Goal = 3, Coins = 200 },
    ];

    private int _coins;

    public Task MatchEnded(long matchId, bool won)
    {
        Grant(new Reward { MatchId = matchId, Coins = won ? CoinsForWinning : CoinsForPlaying });
        Advance(Find(QuestId.PlayAMatch));
        if (won)
        {
            Advance(Find(QuestId.WinThreeMatches));
        }

        return Task.CompletedTask;
    }

    public async Task<bool> Claim(QuestId id)
    {
        var paid = await Pay(id);
        if (paid)
        {
            await MarkClaimed(id);
        }

        return paid;
    }

    public Task<bool> Pay(QuestId id)
    {
        var quest = Find(id);
        if (quest.Progress < quest.Goal)
        {
            throw new RefusedException(StatusCode.FailedPrecondition, $"The quest {id} is not finished.");
        }

        if (!quest.Claimed)
        {
            Grant(new Reward { Quest = id, Coins = quest.Coins });
        }

        return Task.FromResult(!quest.Claimed);
    }

    public Task MarkClaimed(QuestId id)
    {
        var quest = Find(id);
        quest.Claimed = true;
        Push(new() { QuestChanged = quest.Clone() });
        return Task.CompletedTask;
    }

    protected override RewardsUpdate Snapshot() =>
        new() { Snapshot = new() { Coins = _coins, Quests = { _quests.Select(quest => quest.Clone()) } } };

    private Quest Find(QuestId id) =>
        Array.Find(_quests, quest => quest.Id == id) ?? throw new RefusedException(StatusCode.NotFound, $"There is no quest {id}.");

    private void Grant(Reward reward)
    {
        _coins += reward.Coins;
        counters.RewardGranted(reward.Coins);
        Push(new() { Granted = reward });
    }

    private void Advance(Quest quest)
    {
        if (quest.Progress < quest.Goal)
        {
            quest.Progress++;
            Push(new() { QuestChanged = quest.Clone() });
        }
    }
}
