using Grpc.Core;
using Microsoft.Extensions.DependencyInjection;

namespace Game.Tests.Protocols;

public sealed class JsonOpcodeCodecTests
{
    [Test]
    public async Task The_same_bots_log_in_invite_and_are_refused_through_another_envelope()
    {
        await using var server = await JsonOpcodeServer.Start();
        await using var services = new ServiceCollection()
            .AddSwarmBots()
            .AddSwarmTransport(options =>
            {
                options.Target = server.Address;
                options.Codec = _ => new JsonOpcodeCodec();
            })
            .BuildServiceProvider();
        await using var host = services.SpawnBot<GameClient>("host");
        await using var guest = services.SpawnBot<GameClient>("guest");
        await Task.WhenAll(host.Login(), guest.Login());

        var sent = await host.Group.SendGroupInvite(guest.PlayerId);
        await guest.WaitUntil(() => guest.Group.State.IncomingInvites.Count == 1);
        var refusal = await Assert.ThrowsAsync<RpcException>(() => guest.Group.AcceptGroupInvite(sent.GroupId));

        Assert.That(guest.Group.State.IncomingInvites[0], Is.EqualTo(new Invite { GroupId = 77, From = host.PlayerId }));
        Assert.That((refusal.StatusCode, refusal.Status.Detail), Is.EqualTo((StatusCode.ResourceExhausted, "GROUP_FULL")));
    }
}
