using Swarm.Bots.Messages;

namespace Swarm.Transport.Tests.Formatting;

public sealed class MessageFormatterTests
{
    [Test]
    public void Secrets_are_hidden_at_any_depth_and_the_rest_is_protobuf_JSON()
    {
        var account = new Account
        {
            Name = "Zoë <b>",
            AccessToken = "t",
            Friends = { new Account { Pin = "1234" } },
            Extras = { ["api_key"] = "k", ["colour"] = "red" },
            Act = Act.TellPeer,
            Coins = 5,
        };

        Assert.That(Show(account), Is.EqualTo(
            """{"name":"Zoë <b>","accessToken":"***","friends":[{"pin":"***"}],"""
            + """
            "extras":{"api_key":"***","colour":"red"},"act":"TELL_PEER","coins":"5"}
            """));
    }

    [TestCase("""{"user":"ada","Password":"p"}""", """{"user":"ada","Password":"***"}""")]
    [TestCase("update => update.IsInvite", "update => update.IsInvite")]
    public void Text_is_kept_unless_it_is_JSON_with_secrets(string text, string shown) =>
        Assert.That(Show(text), Is.EqualTo(shown));

    [Test]
    public void Other_objects_become_JSON_too() =>
        Assert.That(Show(new { Level = 3, RefreshToken = "t" }), Is.EqualTo("""{"level":3,"refreshToken":"***"}"""));

    [Test]
    public void The_value_of_a_debug_redact_field_is_learned()
    {
        var secrets = new InstanceSecrets(new LearnedSecrets());

        SecretSearch.RunOnPush(new Account { Friends = { new Account { Pin = "1234" } } }, secrets);

        Assert.That(secrets.Hide("not 1234"), Is.EqualTo("not ***"));
    }

    private static string Show(object message) => new InstanceSecrets(new LearnedSecrets()).Hide(MessageFormatter.Format(message));
}
