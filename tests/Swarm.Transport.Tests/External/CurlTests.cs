using System.Collections.Concurrent;
using System.Diagnostics;
using System.Globalization;
using System.Text;
using Microsoft.AspNetCore.Http;

namespace Swarm.Transport.Tests.External;

/// <summary>
/// Gives curl and a bot the same seeded cookies, redirects and encodings. It needs <c>curl</c> on the PATH. Where curl and browsers differ,
/// a bot does as browsers do, so there is no path without a slash, no <c>__Host-</c> without a path, and no two names that differ in case.
/// </summary>
[Explicit, Category("External")]
public sealed class CurlTests
{
    private const int Visits = 40;

    private static readonly string[] Hosts = ["game.test", "eu.game.test", "us.game.test", "other.test"];
    private static readonly string[] Paths = ["/", "/shop", "/shop/", "/shop/cart", "/shopping/list", "/a%20b/c"];
    private static readonly string[] Names = ["session", "list", "Secret", "a.b-c", "__Secure-id", "__Host-id"];
    private static readonly string[] Values = ["s1", "eu,us", """{"a":1,"b":[2,3]}""", "\"in quotes\"", "a=b==", "two words", "%3B", ""];
    private static readonly string[] Codings = ["identity", "gzip", "deflate", "bare", "br", "gzip, br"];

    private static readonly string[][] Attributes =
    [
        ["Path=/", "Path=/", "path=/shop", "Path=/shop/cart"],
        ["Domain=game.test", "Domain=.game.test", "domain=EU.game.test", "Domain=other.test"],
        ["Max-Age=3600", "Max-Age=0", "Expires=Thu, 01 Jan 1970 00:00:01 GMT", "expires=Tue, 01-Jan-2069 00:00:00 GMT"],
        ["HttpOnly", "SameSite=Lax", "Partitioned"],
    ];

    [Test]
    public async Task The_server_sees_the_same_from_curl_and_from_a_bot([Range(1, 12)] int seed)
    {
        List<Hop> hops = [];
        var seen = new ConcurrentQueue<string>();
        await using var site = await Site.Start(http => Serve(http, hops, seen));
        var random = new Random(seed);
        var visits = Enumerable.Range(0, Visits).Select(_ => (Url: Plan(random, site, hops, false), Posts: random.Next(3) == 0)).ToList();

        var curlRead = await Curl(site, visits);
        var curlSent = seen.ToArray();
        seen.Clear();
        var botRead = await Bot(site, visits);

        Assert.That(curlSent.Count(request => request.Contains("; ", StringComparison.Ordinal)), Is.GreaterThan(Visits / 4));
        Assert.That(seen, Has.Count.EqualTo(curlSent.Length));
        Assert.That(seen.Zip(curlSent).FirstOrDefault(pair => pair.First != pair.Second), Is.Default, () => string.Join('\n', hops));
        Assert.That(botRead, Is.EqualTo(curlRead));
    }

    // No redirect leaves TLS, which a bot refuses as the stock .NET client does, and curl does not.
    private static Uri Plan(Random random, Site site, List<Hop> hops, bool needsTls)
    {
        var (number, usesTls) = (hops.Count, needsTls || random.Next(2) == 0);
        var url = site.Address(usesTls ? "https" : "http", $"{Pick(Paths)}?hop={number}", Pick(Hosts));
        hops.Add(new Hop(url, [.. Enumerable.Range(0, random.Next(4)).Select(_ => Cookie())], Pick(Codings)));
        if (random.Next(3) == 0)
        {
            var next = Plan(random, site, hops, usesTls);
            var location = next.Authority == url.Authority ? next.PathAndQuery : next.AbsoluteUri;
            hops[number] = hops[number] with { Status = Pick([301, 302, 303, 307, 308]), Location = location };
        }

        return url;

        T Pick<T>(T[] choices) => choices[random.Next(choices.Length)];

        // A name is always secure or never: curl and browsers differ on which plain cookies may stand beside a secure one.
        string Cookie()
        {
            var name = Pick(Names);
            var attributes = Attributes.Where(_ => random.Next(2) == 0).Select(Pick).Concat(name[0] is '_' or 'S' ? ["Secure"] : []);
            return string.Join("; ", attributes.Prepend($"{name}={Pick(Values)}{(name == "__Host-id" ? "; Path=/" : "")}"));
        }
    }

    private static async Task Serve(HttpContext http, List<Hop> hops, ConcurrentQueue<string> seen)
    {
        var (request, response) = (http.Request, http.Response);
        var hop = hops[int.Parse(request.Query["hop"], CultureInfo.InvariantCulture)];
        using var body = new StreamReader(request.Body);

        // Sorted, since a bot orders cookies of equal paths as RFC 6265 and browsers do, and curl in its own way.
        var cookies = string.Join("; ", request.Headers.Cookie.ToString().Split("; ").Order(StringComparer.Ordinal));
        seen.Enqueue($"{request.Method} {request.Host}{request.Path}{request.QueryString} [{cookies}] {await body.ReadToEndAsync()}");
        (response.StatusCode, response.Headers.Location, response.Headers.SetCookie) = (hop.Status, hop.Location, hop.Cookies);
        response.Headers.ContentEncoding = Packed.HeaderOf(hop.Coding);
        await response.Body.WriteAsync(Packed.Of($"{hop.Url} in {hop.Coding}\n", hop.Coding));
    }

    private static async Task<string> Curl(Site site, List<(Uri Url, bool Posts)> visits)
    {
        string[] options =
        [
            "--silent", "--show-error", "--noproxy", "*", "--cookie", "", "--location", "--compressed", "--http1.1",
            "--cacert", Backend.Certificates.AuthorityFile, .. site.Resolve.SelectMany(entry => new[] { "--resolve", entry }),
        ];
        var arguments = visits.SelectMany(
            IEnumerable<string> (visit) =>
                ["--next", .. options, .. visit.Posts ? ["--data", "a=1"] : Array.Empty<string>(), visit.Url.AbsoluteUri]);
        using var curl = Process.Start(new ProcessStartInfo("curl", ["--disable", .. arguments.Skip(1)]) { RedirectStandardOutput = true });
        return await curl.StandardOutput.ReadToEndAsync().Soon();
    }

    private static async Task<string> Bot(Site site, List<(Uri Url, bool Posts)> visits)
    {
        await using var bot = new TestBot(site.Address(), options =>
        {
            options.Compress = true;
            Array.ForEach(site.Resolve, options.Resolve.Add);
        });
        var read = new StringBuilder();
        foreach (var (url, posts) in visits)
        {
            using var response = await (posts ? bot.Http.PostAsync(url, new StringContent("a=1")) : bot.Http.GetAsync(url));
            read.Append(await response.Content.ReadAsStringAsync());
        }

        return read.ToString();
    }

    private sealed record Hop(Uri Url, string[] Cookies, string Coding, int Status = 200, string Location = null)
    {
        public override string ToString() => $"{Url} sets {string.Join(" | ", Cookies)}";
    }
}
