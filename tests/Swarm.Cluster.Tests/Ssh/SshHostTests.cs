using Swarm.Cluster.Ssh;

namespace Swarm.Cluster.Tests.Ssh;

internal sealed class SshHostTests
{
    [TestCase("load1", "load1")]
    [TestCase(" load_1.example.com ,", "load_1.example.com")]
    [TestCase("me@10.0.0.5", "me@10.0.0.5")]
    [TestCase("me@corp.example@load1:2222", "-p 2222 me@corp.example@load1")]
    [TestCase("ssh://me@load1:2222/", "-p 2222 me@load1")]
    [TestCase("fd00::5", "fd00::5")]
    [TestCase("me@[fe80::5%eth0]:22", "-p 22 me@fe80::5%eth0")]
    public void A_machine_may_be_written_in_any_usual_form(string text, string arguments) =>
        Assert.That(string.Join(' ', SshHost.ParseList(text).Single().Arguments), Is.EqualTo(arguments));

    [TestCase("-oProxyCommand=x")]
    [TestCase("me@-v")]
    [TestCase("-l@load1")]
    [TestCase("load1 load2")]
    [TestCase("a;b")]
    [TestCase("$(a)")]
    [TestCase("a'b")]
    [TestCase("load1:0")]
    [TestCase("load1:65536")]
    [TestCase("load1:/srv")]
    [TestCase(",")]
    public void What_ssh_or_a_shell_would_read_as_more_than_a_name_is_refused(string text) =>
        Assert.That(() => SshHost.ParseList(text), Throws.TypeOf<FormatException>().With.Message.Contains("Write it like"));

    [Test]
    public void A_password_is_not_repeated() =>
        Assert.That(() => SshHost.ParseList("ssh://me:hunter2@load1"), Throws.Exception.With.Message.Contains("\"ssh://me:***@load1\""));
}
