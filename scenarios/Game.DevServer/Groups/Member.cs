namespace Game.DevServer.Groups;

/// <summary>A player who has a group or has been invited to one.</summary>
internal sealed class Member(long id)
{
    public long Id { get; } = id;

    public Party? Party { get; set; }

    public List<(Party Party, Invite Message)> Invites { get; } = [];

    public long LastSeen { get; set; }
}
