using Grpc.Core;
using static Game.Protocol.MatchUpdate;

namespace Game.Bots;

public interface IMatchBotModule : IBotModule
{
    MatchBotState State { get; }

    StreamSubscription<MatchUpdate> Subscription { get; }

    Task Subscribe();

    /// <summary>Queues the player alone, or the whole group that the player leads.</summary>
    Task FindMatch(string queue);
}

/// <param name="IsSearching">Whether the player waits in a queue.</param>
/// <param name="Current">The match that is being played.</param>
/// <param name="LastResult">The last match's result, until the next search.</param>
public sealed record MatchBotState(bool IsSearching = false, Match? Current = null, MatchResult? LastResult = null);

internal sealed class MatchBotModule(BotRuntime runtime)
    : FeedBotModule<MatchService.MatchServiceClient, MatchUpdate>(runtime), IMatchBotModule
{
    public MatchBotState State { get; private set; } = new();

    public async Task FindMatch(string queue) => await Client.FindMatchAsync(new() { Queue = queue });

    protected override AsyncServerStreamingCall<MatchUpdate> OpenFeed() => Client.Subscribe(new());

    protected override bool IsSnapshot(MatchUpdate update) => update.Snapshot is not null;

    protected override void Apply(MatchUpdate update) => State = update.KindCase switch
    {
        KindOneofCase.Snapshot => new(update.Snapshot.HasSearching, update.Snapshot.Match),
        KindOneofCase.Searching => new(IsSearching: true),
        KindOneofCase.Started => new(Current: update.Started),
        KindOneofCase.Ended => new(LastResult: update.Ended),
        _ => State,
    };
}
