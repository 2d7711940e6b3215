namespace MyGame.Load;

[Description("One player whispers to another, who must hear it.")]
public sealed class Whisper : ScenarioBase
{
    public override async Task Run(ISwarmAgent swarm)
    {
        var alice = Spawn<Player>("alice");
        var bob = Spawn<Player>("bob");
        await Task.WhenAll(alice.Chat.Login(), bob.Chat.Login());

        // A wait sees only later pushes, so arm it before the call that causes one.
#if (json)
        var heard = bob.Chat.Subscription.ListenOnceUntil(packet => packet.Type == "whispered").ThrowIfTimeout();
#else
        var heard = bob.Chat.Subscription.ListenOnceUntil(message => message.SenderId == alice.Chat.PlayerId).ThrowIfTimeout();
#endif
        await alice.Chat.Whisper(bob.Chat.PlayerId, "gg");
        await heard;

        Assert.That(bob.Chat.LastMessage?.Text, Is.EqualTo("gg"));
    }
}
