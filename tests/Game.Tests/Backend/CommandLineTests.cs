using Game.DevServer.Hosting;

namespace Game.Tests.Backend;

public sealed class CommandLineTests
{
    [Test]
    public void Options_are_read_in_each_spelling() => Assert.That(
        CommandLine.Parse(["--port", "5000", "--ZoneLock", "--slowlogin=TRUE", "--LastSeatBug=false", "--LobbyTickMs=0"]),
        Is.EqualTo(new DevServerOptions { Port = 5000, ZoneLock = true, SlowLogin = true, LobbyTickMs = 0 }));

    [TestCase("--ZoneLok=true", "no option \"--ZoneLok\"")]
    [TestCase("5000", "no option \"5000\"")]
    [TestCase("--Port=65535", "Port cannot be \"65535\". Write a whole number from 0 to 65534")]
    [TestCase("--Port", "Port cannot be \"\"")]
    [TestCase("--ZoneLock=yes", "ZoneLock cannot be \"yes\". Write true or false")]
    [TestCase("--Certificate=missing.pfx", "cannot be \"missing.pfx\"")]
    public void A_bad_option_is_refused_with_its_value(string argument, string message) =>
        Assert.That(() => CommandLine.Parse([argument]), Throws.TypeOf<FormatException>().With.Message.Contains(message));

    [Test]
    public void Every_problem_is_listed_at_once() => Assert.That(
        () => CommandLine.Parse(["--Port=x", "--Nope"]), Throws.Exception.Message.Contains("\"x\"").And.Message.Contains("--Nope"));

    [Test]
    public async Task A_port_that_is_taken_is_named()
    {
        var port = SharedBackend.Server.Rest.Port;
        var error = await Assert.ThrowsAsync<IOException>(() => GameBackend.Start(new() { Port = port }));
        Assert.That(error.Message, Does.Contain($"127.0.0.1:{port}"));
    }

    [Test]
    public async Task The_server_exits_when_its_parent_lets_go()
    {
        using var server = new ChildProgram("Game.DevServer", "--ExitWithParent");
        Assert.That(await server.Process.StandardOutput.ReadLineAsync(), Does.StartWith("Listening on ws://127.0.0.1:"));

        server.Process.StandardInput.Close();

        Assert.That(await server.Ended(), Is.EqualTo((0, "")));
    }
}
