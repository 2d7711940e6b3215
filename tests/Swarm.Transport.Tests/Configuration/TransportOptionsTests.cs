namespace Swarm.Transport.Tests.Configuration;

public sealed class TransportOptionsTests
{
    [Test]
    public void The_defaults_are_valid() => Assert.That(new TransportOptions().Validate(), Is.Empty);

    [Test]
    public void Every_problem_is_listed_at_once_and_none_shows_a_secret()
    {
        var options = new TransportOptions
        {
            Target = new("ftp://localhost/?key=secret"),
            Targets = { ["a"] = new("localhost:5000"), ["b"] = new("tcp://localhost"), ["c"] = new("ws://user:secret@localhost") },
            Headers = { ["X Key"] = "secret", ["X-Key"] = "secret\r\n" },
            Tls = { CertificateAuthorityFile = Backend.Certificates.Save("empty.pem", ""), ClientCertificateFile = "missing.pem" },
            Routes = { "users" },
            SubProtocol = "two words",
            MaxFrameBytes = 0,
            CallTimeout = TimeSpan.Zero,
        };

        Assert.That(options.Validate(), Has.Count.EqualTo(12).And.None.Contain("secret"));
    }

    [TestCase("\uFEFF", "\n")]
    [TestCase("", "\r\n")]
    [TestCase("subject=Test authority\n\n", "\n")]
    public void A_PEM_file_may_be_saved_in_any_common_way(string start, string lineEnd)
    {
        var text = start + File.ReadAllText(Backend.Certificates.AuthorityFile).ReplaceLineEndings(lineEnd);
        var options =
            new TransportOptions { Tls = { CertificateAuthorityFile = Backend.Certificates.Save($"{Guid.NewGuid()}.pem", text) } };

        Assert.That(options.Validate(), Is.Empty);
    }

    [Test]
    public async Task A_gRPC_call_to_a_REST_target_names_the_schemes_to_use()
    {
        await using var bot = new TestBot("http");
        Assert.That(() => bot.Client.UnaryAsync(new()), Throws.InvalidOperationException.With.Message.Contain("grpc://"));
    }
}
