namespace MyGame.Load;

[Description("One player whispers to another, who must find it in the inbox.")]
public sealed class Whisper : ScenarioBase
{
    public override async Task Run(ISwarmAgent swarm)
    {
        var alice = Spawn<Player>("alice");
        var bob = Spawn<Player>("bob");
        await Task.WhenAll(alice.Chat.Login(), bob.Chat.Login());

        await alice.Chat.Whisper(bob.Chat.PlayerId, "gg");

        var messages = await bob.Chat.TakeMessages();
        Assert.That(messages, Is.EqualTo([new ChatMessage(alice.Chat.PlayerId, "gg")]));
    }
}
