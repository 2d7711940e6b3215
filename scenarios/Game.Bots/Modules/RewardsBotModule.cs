using Grpc.Core;
using static Game.Protocol.RewardsUpdate;

namespace Game.Bots;

public interface IRewardsBotModule : IBotModule
{
    RewardsBotState State { get; }

    StreamSubscription<RewardsUpdate> Subscription { get; }

    Task Subscribe();

    /// <summary>Asks for a finished quest's reward. Returns false if it had been claimed before.</summary>
    Task<bool> ClaimQuest(QuestId quest);
}

public sealed class RewardsBotState
{
    public int Coins { get; internal set; }

    public IReadOnlyDictionary<QuestId, Quest> Quests { get; internal set; } = new Dictionary<QuestId, Quest>();

    public bool IsFinished(QuestId quest) => Quests[quest].Progress >= Quests[quest].Goal;
}

internal sealed class RewardsBotModule(BotRuntime runtime)
    : FeedBotModule<RewardsService.RewardsServiceClient, RewardsUpdate>(runtime), IRewardsBotModule
{
    public RewardsBotState State { get; } = new();

    public async Task<bool> ClaimQuest(QuestId quest) => (await Client.ClaimQuestAsync(new() { Quest = quest })).Granted;

    protected override AsyncServerStreamingCall<RewardsUpdate> OpenFeed() => Client.Subscribe(new());

    protected override bool IsSnapshot(RewardsUpdate update) => update.Snapshot is not null;

    protected override void Apply(RewardsUpdate update)
    {
        switch (update.KindCase)
        {
            case KindOneofCase.Snapshot:
                (State.Coins, State.Quests) = (update.Snapshot.Coins, update.Snapshot.Quests.ToDictionary(quest => quest.Id));
                break;
            case KindOneofCase.Granted:
                State.Coins += update.Granted.Coins;
                break;
            case KindOneofCase.QuestChanged:
                State.Quests = new Dictionary<QuestId, Quest>(State.Quests) { [update.QuestChanged.Id] = update.QuestChanged };
                break;
        }
    }
}
