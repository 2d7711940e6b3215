using System.Net;

namespace Swarm.Transport.Tests.Http;

public sealed class RedirectTests
{
    [TestCase(300, "POST", "GET ")]
    [TestCase(301, "POST", "GET ")]
    [TestCase(302, "POST", "GET ")]
    [TestCase(302, "PUT", "PUT body")]
    [TestCase(303, "PUT", "GET ")]
    [TestCase(307, "POST", "POST body")]
    [TestCase(308, "POST", "POST body")]
    public async Task A_redirect_is_one_call_and_changes_the_request_as_a_plain_client_does(int status, string method, string arrives)
    {
        await using var bot = new TestBot("http");
        using var plain = new HttpClient(new SocketsHttpHandler { UseProxy = false }) { BaseAddress = Backend.Address("http") };

        foreach (var client in (HttpClient[])[bot.Http, plain])
        {
            using var request = new HttpRequestMessage(new(method), Redirect(status, "/request")) { Content = new StringContent("body") };
            using var response = await client.SendAsync(request);
            Assert.That(await response.Content.ReadAsStringAsync(), Is.EqualTo(arrives));
        }

        Assert.That(bot.Calls.Select(call => call.Outcome), Is.EqualTo([Outcome.Ok]));
    }

    [TestCase("x-key", "secret", "")]
    [TestCase("authorization", "Bearer token", "")]
    [TestCase("cookie", "session=s1", "")]
    [TestCase("x-own", "own", "own")]
    public async Task The_token_and_configured_headers_follow_a_redirect_only_to_their_server(string header, string home, string elsewhere)
    {
        await using var bot = new TestBot("http", options => (options.Headers["X-Key"], options.Headers["X-Own"]) = ("secret", "unused"));
        bot.Connection.Token = "token";
        bot.Http.DefaultRequestHeaders.Add("X-Own", "own");
        bot.Http.DefaultRequestHeaders.Add("Cookie", "session=s1");

        Assert.That(await bot.Http.GetStringAsync(Redirect(302, $"/header/{header}")), Is.EqualTo(home));
        Assert.That(await bot.Http.GetStringAsync(Redirect(302, $"{Backend.Address("https")}header/{header}")), Is.EqualTo(elsewhere));
    }

    [Test]
    public async Task A_requests_own_authorization_is_not_swapped_for_the_token()
    {
        await using var bot = new TestBot("http");
        bot.Connection.Token = "token";
        bot.Http.DefaultRequestHeaders.Authorization = new("Bearer", "forged");

        Assert.That(await bot.Http.GetStringAsync(Redirect(302, "/header/authorization")), Is.EqualTo("Bearer forged"));
        Assert.That(await bot.Http.GetStringAsync(Redirect(302, $"{Backend.Address("https")}header/authorization")), Is.Empty);
    }

    [TestCase("https", "http://127.0.0.1:1/")]
    [TestCase("http", "ftp://127.0.0.1:1/")]
    [TestCase("http", "")]
    public async Task A_redirect_out_of_TLS_out_of_HTTP_or_to_nowhere_is_returned_and_is_no_success(string scheme, string target)
    {
        await using var bot = new TestBot(scheme);

        using var response = await bot.Http.GetAsync(Redirect(302, target));

        Assert.That(response.StatusCode, Is.EqualTo(HttpStatusCode.Found));
        Assert.That((bot.Calls.Single().Outcome, bot.Calls[0].ErrorCode), Is.EqualTo((Outcome.Error, "302")));
    }

    [Test]
    public async Task Redirects_without_end_are_an_error()
    {
        await using var bot = new TestBot("http");

        var error = await Assert.ThrowsAsync<HttpRequestException>(() => bot.Http.GetAsync("/loop"));

        Assert.That(error.Message, Is.EqualTo("GET /loop failed: it was redirected more than 50 times"));
        Assert.That(bot.Calls.Single().Outcome, Is.EqualTo(Outcome.Error));
    }

    private static string Redirect(int status, string target) => $"/redirect/{status}?to={Uri.EscapeDataString(target)}";
}
