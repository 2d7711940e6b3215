
namespace Swarm.Transport.Tests.Proxies;

public sealed class ProxyTests
{
    [Test]
    public async Task Every_transport_goes_through_the_proxy(
        [Values("http", "socks5")] string kind, [Values("ws", "wss", "tcp", "tcps", "grpc", "grpcs", "http", "https")] string scheme)
    {
        using var proxy = new TestProxy(kind);
        await using var bot = new TestBot(scheme, options => options.Proxy = proxy.Address());

        await (scheme.StartsWith("http", StringComparison.Ordinal) ? bot.Http.GetStringAsync("/") : (Task)bot.Call());

        Assert.That(proxy.Tunnels, Is.EqualTo([Backend.Address(scheme).Authority]));
        Assert.That(bot.Samples.Select(sample => sample.Outcome), Is.EqualTo([Outcome.Ok, Outcome.Ok]));
    }

    [TestCase("http", "game.test")]
    [TestCase("https", "game.test")]
    [TestCase("socks5h", "game.test")]
    [TestCase("socks5", "127.0.0.1")]
    public async Task The_proxy_is_given_the_name_unless_it_is_plain_SOCKS5(string kind, string? asked)
    {
        using var proxy = new TestProxy(kind, "ada:p@ss/wörd");
        var port = Backend.Address("http").Port;
        await using var bot = new TestBot(new Uri($"http://game.test:{port}"), options =>
        {
            options.Proxy = proxy.Address("ada:p%40ss%2Fw%C3%B6rd");
            options.Resolve.Add($"game.test:{port}:127.0.0.1");
        });

        Assert.That(await bot.Http.GetStringAsync("/header/proxy-authorization"), Is.Empty);
        Assert.That(proxy.Tunnels, Is.EqualTo([$"{asked}:{port}"]));
    }

    [Test]
    public async Task A_refused_login_names_the_cure_and_not_the_password(
        [Values("http", "socks5")] string kind, [Values(null, "ada:hush")] string? login)
    {
        using var proxy = new TestProxy(kind, "ada:right");
        await using var bot = new TestBot("ws", options => options.Proxy = proxy.Address(login));

        var error = await bot.Call().Failure();

        Assert.That(error.Message, Does.Contain($"the proxy {kind}://127.0.0.1:").And.EndWith("Put the right USER:PASSWORD@ in its URL"));
        Assert.That(error.ToString(), Does.Not.Contain("hush"));
    }

    [Test]
    public async Task A_proxy_that_is_down_is_named_and_never_passed_by()
    {
        using var closed = new ClosedPort();
        await using var bot = new TestBot("ws", options => options.Proxy = new Uri($"http://{closed.Address}"));

        Assert.That((await bot.Call().Failure()).Message, Does.EndWith($"the proxy http://{closed.Address}: connection refused"));
    }

    [TestCase("http", "its answer is not HTTP")]
    [TestCase("socks5", "its answer is not SOCKS5")]
    public async Task A_server_that_is_no_proxy_is_said_to_be_none(string kind, string cause)
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot("ws", options => options.Proxy = peer.Address(kind, ""));
        var call = bot.Call();

        await peer.Accept();
        await peer.Write("SSH-2.0\r\n");

        Assert.That((await call.Failure()).Message, Does.Contain(cause));
    }

    [Test]
    public async Task What_the_server_sends_right_behind_the_proxys_answer_is_not_lost()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot("http", options => options.Proxy = peer.Address("http", ""));
        var body = bot.Http.GetStringAsync("/");

        await peer.Accept();
        await peer.ReadRequest();
        await peer.Write("HTTP/1.1 200 OK\r\n\r\nHTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello");

        Assert.That(await body.Soon(), Is.EqualTo("hello"));
        Assert.That(peer.Request, Has.One.StartsWith("User-Agent: Swarm/"));
    }

    [TestCase("ftp://ada:hush@localhost:1")]
    [TestCase("http://localhost:1/hush@other")]
    [TestCase("socks5://ada:hush@localhost:0")]
    public void A_bad_proxy_is_refused_without_being_quoted(string url) =>
        Assert.That(new TransportOptions { Proxy = new Uri(url) }.Validate().Single(), Does.StartWith("The proxy").And.Not.Contain("hush"));
}
