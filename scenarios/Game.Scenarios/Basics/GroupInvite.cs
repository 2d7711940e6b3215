namespace Game.Scenarios;

[Description("One player invites another, who accepts; both then see the same group.")]
public sealed class GroupInvite : GameScenario
{
    public override async Task Run(ISwarmAgent swarm)
    {
        var host = SpawnClient("host");
        var guest = SpawnClient("guest");
        await Task.WhenAll(host.Login(), guest.Login());

        // A wait sees only later pushes, so it is armed before the call that causes one.
        var invited = guest.Group.Subscription.ListenOnceUntil(IsInvite).ThrowIfTimeout();
        await host.Group.SendGroupInvite(guest.PlayerId);
        var invite = (await invited).InviteReceived;
        Assert.That(guest.Group.State.IncomingInvites, Has.Count.EqualTo(1));

        var accepted = host.Group.Subscription.ListenOnceUntil(IsAcceptance).ThrowIfTimeout();
        await guest.Group.AcceptGroupInvite(invite.GroupId);
        await accepted;

        // A wait on state needs no such care.
        await guest.WaitUntil(() => guest.Group.State.GroupId is not null);

        Assert.That(guest.Group.State.GroupId, Is.EqualTo(host.Group.State.GroupId));
        Assert.That(host.Group.State.Members, Is.EqualTo([host.PlayerId, guest.PlayerId]));
        Assert.That(guest.Group.State.Members, Is.EqualTo(host.Group.State.Members));
    }

    private static bool IsInvite(GroupUpdate update) => update.InviteReceived is not null;

    private static bool IsAcceptance(GroupUpdate update) => update.InviteAccepted is not null;
}
