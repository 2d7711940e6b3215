namespace Game.DevServer.Pushes;

internal interface IPlayerGrain : IGrainWithIntegerKey
{
    Task Subscribed();

    Task Unsubscribed();
}

/// <summary>One player's share of a feature. It lives while the player is subscribed, and a while after.</summary>
internal abstract class PlayerGrain<TUpdate>(Feed<TUpdate> feed) : Grain, IPlayerGrain
{
    protected long Player => this.GetPrimaryKeyLong();

    protected bool IsOnline => feed.IsSubscribed(Player);

    public Task Subscribed()
    {
        DelayDeactivation(Timeout.InfiniteTimeSpan);
        Push(Snapshot());
        return PresenceChanged();
    }

    public Task Unsubscribed()
    {
        if (IsOnline)
        {
            return Task.CompletedTask;
        }

        DelayDeactivation(TimeSpan.Zero);
        return PresenceChanged();
    }

    protected abstract TUpdate Snapshot();

    protected virtual Task PresenceChanged() => Task.CompletedTask;

    protected void Push(TUpdate update) => feed.Push(Player, update);
}
