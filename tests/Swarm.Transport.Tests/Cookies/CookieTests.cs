using System.Collections.Concurrent;
using Microsoft.Extensions.Time.Testing;
using Swarm.Transport.Cookies;

namespace Swarm.Transport.Tests.Cookies;

public sealed class CookieTests
{
    private const string Home = "https://eu.game.test/shop/login";

    [TestCase("list=eu,us", "list=eu,us")]
    [TestCase("""j={"a":1,"b":"x y"}; Path=/""", """j={"a":1,"b":"x y"}""")]
    [TestCase("q=\"a=b\"; HttpOnly; SameSite=Strict", "q=\"a=b\"")]
    [TestCase(" $a b = c d ;; Version=1; Port=80", "$a b=c d")]
    [TestCase("a=", "a=")]
    [TestCase("nameless", null)]
    [TestCase("a=1\u0001", null)]
    [TestCase("a=1|b=2; Path=/|c=3|a=4; Path=/shop/login", "a=4; a=1; c=3; b=2")]
    [TestCase("a=1|b=2|a=3", "a=3; b=2")]
    [TestCase("a=1|a=; Max-Age=0", null)]
    [TestCase("a=1|a=; Max-Age=-1", null)]
    [TestCase("a=1|a=; expires=Thu, 01-Jan-70 00:00:01 GMT", null)]
    [TestCase("a=1|a=; Expires=Sun Nov  6 08:49:37 1994", null)]
    [TestCase("a=1; Expires=Mon, 01 Jan 2069 00:00:00 GMT", "a=1")]
    [TestCase("a=1; Expires=31 Feb 1990 00:00:00", "a=1")]
    [TestCase("a=1; Expires=never; Max-Age=soon", "a=1")]
    [TestCase("a=1; Max-Age=99999999999999999999999; Expires=Thu, 01 Jan 1970 00:00:00 GMT", "a=1")]
    [TestCase("a=1; Domain=.GAME.test|b=2; Domain=test|c=3; Domain=me.test|d=4; Domain=us.game.test|e=5; Domain=", "a=1; e=5")]
    [TestCase("a=1; Path=/sho|b=2; Path=/other|c=3; Path=relative", "c=3")]
    [TestCase("__Secure-a=1|__Secure-b=2; Secure|__Host-c=3; Secure|__Host-d=4; Secure; Path=/", "__Secure-b=2; __Host-d=4")]
    public async Task A_jar_gives_back_what_a_browser_does(string headers, string? sent) =>
        Assert.That(await SentTo(Home, [.. headers.Split('|').Select(header => (Home, header))]), Is.EqualTo(sent));

    [TestCase("a=1", "https://eu.game.test:8443/shop", true)]
    [TestCase("a=1", "ws://eu.game.test/shop/ws", true)]
    [TestCase("a=1", "https://eu.game.test/shopping", false)]
    [TestCase("a=1", "https://a.eu.game.test/shop", false)]
    [TestCase("a=1; Domain=game.test", "https://us.game.test/shop", true)]
    [TestCase("a=1; Domain=game.test", "https://endgame.test/shop", false)]
    [TestCase("a=1; Secure", "wss://eu.game.test/shop", true)]
    [TestCase("a=1; Secure", "http://eu.game.test/shop", false)]
    public async Task A_cookie_goes_only_where_it_may(string header, string address, bool isSent) =>
        Assert.That(await SentTo(address, (Home, header)), Is.EqualTo(isSent ? "a=1" : null));

    [Test]
    public async Task Only_TLS_or_this_machine_may_set_or_replace_a_secure_cookie()
    {
        const string Plain = "http://eu.game.test/shop/login", Local = "http://127.0.0.1/";

        Assert.That(await SentTo(Home, (Home, "a=1; Secure"), (Plain, "a=2"), (Plain, "b=3; Secure")), Is.EqualTo("a=1"));
        Assert.That(await SentTo(Local, (Local, "a=1; Secure"), (Local, "b=2; Domain=0.0.1")), Is.EqualTo("a=1"));
    }

    [Test]
    public async Task A_jar_is_bounded_and_lets_the_oldest_cookie_go()
    {
        var cookies = Enumerable.Range(0, CookieJar.MaxPerDomain + 1).Select(number => $"c{number}=1").ToList();
        var sent = await SentTo(Home, [.. cookies.Append($"big={new string('x', SetCookie.MaxBytes)}").Select(header => (Home, header))]);

        Assert.That(sent.Split("; "), Is.EqualTo(cookies.Skip(1)));
    }

    [Test]
    public async Task A_cookie_expires_on_the_bots_clock()
    {
        var time = new FakeTimeProvider();
        await using var bot = new TestBot("http", time: time);
        var site = CookieSite.Of(new Uri(Home), null);
        bot.Connection.Cookies.Store(site, "a=1; Max-Age=60");
        bot.Connection.Cookies.Store(site, "b=2; Max-Age=61");

        time.Advance(TimeSpan.FromSeconds(60));

        Assert.That(bot.Connection.Cookies.HeaderFor(site, null), Is.EqualTo("b=2"));
    }

    [Test]
    public async Task REST_calls_and_WebSocket_handshakes_of_all_a_bots_endpoints_share_its_cookies()
    {
        var seen = new ConcurrentQueue<string>();
        await using var site = await Site.Start(async http =>
        {
            seen.Enqueue(http.Request.Headers.Cookie);
            http.Response.Headers.SetCookie = http.WebSockets.IsWebSocketRequest ? "node=eu,7" : "session=s1";
            if (http.WebSockets.IsWebSocketRequest)
            {
                using var socket = await http.WebSockets.AcceptWebSocketAsync();
                await socket.ReceiveAsync(new byte[1], default);
                await socket.CloseOutputAsync(System.Net.WebSockets.WebSocketCloseStatus.NormalClosure, null, default);
            }
        });
        await using var bot = new TestBot(site.Address("ws", "/ws"), options => options.Targets["shop"] = site.Address());
        await using var other = bot.Sibling();
        bot.Connection.HandshakeHeaders["Cookie"] = "own=1";

        await bot.Connection.To("shop").Http.PostAsync("/login", null);
        await bot.Connection.Connect();
        await bot.Http.GetAsync("/profile");
        await other.Connection.Connect();

        Assert.That(seen, Is.EqualTo([null, "own=1; session=s1", "session=s1; node=eu,7", null]));
    }

    [Test]
    public async Task A_redirects_cookie_is_sent_with_its_next_hop_byte_for_byte_and_once()
    {
        using var peer = new ScriptedPeer();
        await using var bot = new TestBot(peer.Address("http", "/"), options => options.Headers["Cookie"] = "own=1");
        var response = bot.Http.GetAsync("/");
        await peer.Accept();
        foreach (var cookie in (string[])["a=old", "a=cafÃ©"])
        {
            await peer.ReadRequest();
            await peer.Write($"HTTP/1.1 302 Found\r\nLocation: /next\r\nSet-Cookie: {cookie}\r\nContent-Length: 0\r\n\r\n");
        }

        await peer.ReadRequest();
        await peer.Write("HTTP/1.1 204 No Content\r\n\r\n");
        await response.Soon();

        Assert.That(
            peer.Request.Where(line => line.StartsWith("Cookie", StringComparison.Ordinal)), Is.EqualTo(["Cookie: own=1; a=café"]));
    }

    [Test]
    public void A_Host_header_says_whose_cookies_they_are() =>
        Assert.That(CookieSite.Of(new Uri("http://127.0.0.1/a?b"), "Game.test:80"), Is.EqualTo(new CookieSite("game.test", "/a", false)));

    private static async Task<string> SentTo(string address, params (string From, string Header)[] responses)
    {
        await using var bot = new TestBot("http");
        Array.ForEach(responses, response => bot.Connection.Cookies.Store(CookieSite.Of(new Uri(response.From), null), response.Header));
        return bot.Connection.Cookies.HeaderFor(CookieSite.Of(new Uri(address), null), null);
    }
}
