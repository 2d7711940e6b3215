using Swarm.Transport.Formatting;

namespace Swarm.Transport.Tests.Formatting;

public sealed class MessageFormatterTests
{
    private readonly MessageFormatter _formatter = new();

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

        Assert.That(_formatter.Format(account), Is.EqualTo(
            """{"name":"Zoë <b>","accessToken":"***","friends":[{"pin":"***"}],"""
            + """
            "extras":{"api_key":"***","colour":"red"},"act":"TELL_PEER","coins":"5"}
            """));
    }

    [TestCase("""{"user":"ada","Password":"p"}""", """{"user":"ada","Password":"***"}""")]
    [TestCase("update => update.IsInvite", "update => update.IsInvite")]
    public void Text_is_kept_unless_it_is_JSON_with_secrets(string text, string shown) =>
        Assert.That(_formatter.Format(text), Is.EqualTo(shown));

    [Test]
    public void Other_objects_become_JSON_too() =>
        Assert.That(_formatter.Format(new { Level = 3, RefreshToken = "t" }), Is.EqualTo("""{"level":3,"refreshToken":"***"}"""));
}
