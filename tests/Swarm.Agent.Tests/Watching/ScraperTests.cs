using Microsoft.AspNetCore.Http;
using Microsoft.Extensions.Time.Testing;
using Swarm.Agent.Configuration;
using Swarm.Agent.Watching;

namespace Swarm.Agent.Tests.Watching;

[FixtureLifeCycle(LifeCycle.InstancePerTestCase)]
internal sealed class ScraperTests : IDisposable
{
    private const string Answer = "process_resident_memory_bytes 5\n";

    private readonly MetricsClient _client = new(SettingValues.Empty);
    private readonly FakeTimeProvider _time = new();
    private readonly List<string> _warnings = [];

    private long Now => _time.GetTimestamp();

    [Test]
    public async Task Seconds_that_are_reported_late_each_get_their_own_reading()
    {
        var level = 0;
        await using var server =
            new WebServer(http => http.Response.WriteAsync(FormattableString.Invariant($"process_open_fds {++level}")));
        var (scraper, ends) = (ScraperOf(server), new List<long>());
        for (var second = 0; second < 3; second++)
        {
            await scraper.Scrape(CancellationToken.None);
            ends.Add(Now);
            _time.Advance(TimeSpan.FromSeconds(1));
        }

        Assert.That(ends.ConvertAll(end => scraper.Take(end).Gauges.Single().Value), Is.EqualTo([1, 2, 3]));
    }

    [Test]
    public async Task A_reading_serves_one_second_and_a_failed_scrape_is_a_gap_with_one_warning()
    {
        var scrapes = 0;
        await using var server = new WebServer(http => http.Response.WriteAsync(scrapes++ is 1 or 2 ? "<h1>Sorry</h1>" : Answer));
        var (scraper, gauges) = (ScraperOf(server), new List<int>());
        for (var second = 0; second < 4; second++)
        {
            await scraper.Scrape(CancellationToken.None);
            gauges.Add(scraper.Take(Now).Gauges.Count);
        }

        Assert.That(gauges, Is.EqualTo([1, 0, 0, 1]));
        Assert.That(_warnings.Single(), Does.Contain("holds no metrics"));
    }

    [Test]
    public async Task An_answer_that_never_ends_is_given_up_at_the_bound()
    {
        var chunk = Answer + new string('#', 1_000_000);
        await using var server = new WebServer(async http =>
        {
            for (var sent = 0; sent < 100 && !http.RequestAborted.IsCancellationRequested; sent++)
            {
                await http.Response.WriteAsync(chunk);
            }
        });
        var scraper = ScraperOf(server);

        await scraper.Scrape(CancellationToken.None);

        Assert.That(scraper.Take(Now), Is.Null);
        Assert.That(_warnings.Single(), Does.Contain("longer than 32 MB"));
    }

    [Test]
    public async Task An_answer_that_stalls_is_given_up_after_five_seconds()
    {
        await using var server = new WebServer(async http =>
        {
            await http.Response.WriteAsync(Answer);
            _time.Advance(Scraper.Patience);
            await Task.Delay(Timeout.Infinite, http.RequestAborted);
        });
        var scraper = ScraperOf(server);

        await scraper.Scrape(CancellationToken.None);

        Assert.That(scraper.Take(Now), Is.Null);
        Assert.That(_warnings.Single(), Does.Contain("more than 5 s"));
    }

    [TestCase(true)]
    [TestCase(false)]
    public async Task A_redirect_is_followed_only_on_the_same_server(bool isSame)
    {
        var askedElsewhere = false;
        await using var other = new WebServer(async _ => askedElsewhere = true);
        await using var server = new WebServer(http =>
        {
            if (http.Request.Path == "/")
            {
                http.Response.Redirect(isSame ? "/metrics" : other.Url);
            }

            return http.Response.WriteAsync(Answer);
        });
        var scraper = ScraperOf(server);

        await scraper.Scrape(CancellationToken.None);

        Assert.That((scraper.Take(Now) is not null, askedElsewhere, _warnings.Count), Is.EqualTo((isSame, false, isSame ? 0 : 1)));
    }

    public void Dispose() => _client.Dispose();

    private Scraper ScraperOf(WebServer server) =>
        new(new WatchedEndpoint("api", new Uri(server.Url), []), _client, _time, text => text, _warnings.Add);
}
