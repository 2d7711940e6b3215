using Grpc.Core;

namespace Game.Bots;

/// <summary>A module whose state follows one of the backend's feeds: a snapshot first, then every change.</summary>
internal abstract class FeedBotModule<TClient, TUpdate> : BotClientModuleBase<TClient>
    where TClient : class
{
    private bool _hasSnapshot;

    protected FeedBotModule(BotRuntime runtime)
        : base(runtime)
    {
        Subscription = new StreamSubscription<TUpdate>(runtime);
        Subscription.Listen(update =>
        {
            Apply(update);
            _hasSnapshot |= IsSnapshot(update);
        });
    }

    public StreamSubscription<TUpdate> Subscription { get; }

    public async Task Subscribe()
    {
        _hasSnapshot = false;
        await Subscription.Start(OpenFeed());
        await Runtime.WaitUntil(() => _hasSnapshot, description: "snapshot");
    }

    protected abstract AsyncServerStreamingCall<TUpdate> OpenFeed();

    protected abstract bool IsSnapshot(TUpdate update);

    /// <summary>The only place where the module's state changes. Replies never touch it.</summary>
    protected abstract void Apply(TUpdate update);
}
