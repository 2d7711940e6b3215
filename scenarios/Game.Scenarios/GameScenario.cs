namespace Game.Scenarios;

/// <summary>The base of this game's scenarios: its two kinds of bot, and the steps that many scenarios share.</summary>
public abstract class GameScenario : ScenarioBase
{
    protected GameClient SpawnClient(string? name = null) => Spawn<GameClient>(name);

    protected DedicatedServer SpawnServer(string? name = null) => Spawn<DedicatedServer>(name);

    protected static async Task AcceptInvite(GameClient guest)
    {
        await guest.WaitUntil(() => guest.Group.State.IncomingInvites.Count > 0);
        await guest.Group.AcceptGroupInvite(guest.Group.State.IncomingInvites[0].GroupId);
        await guest.WaitUntil(() => guest.Group.State.GroupId is not null);
    }

    protected static async Task AcceptFriend(GameClient player)
    {
        await player.WaitUntil(() => player.Friends.State.IncomingRequests.Count > 0);
        await player.Friends.AcceptFriendRequest(player.Friends.State.IncomingRequests[0]);
    }
}
