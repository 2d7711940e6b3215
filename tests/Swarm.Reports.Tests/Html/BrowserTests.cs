using System.Globalization;
using System.Text.Json.Nodes;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Playwright;
using static Microsoft.Playwright.Assertions;

namespace Swarm.Reports.Tests.Html;

[Explicit, Category("External"), Category("Browser")]
public sealed class BrowserTests
{
    private const string Hostile = "</script><script>window.ran = true</script><img src=x onerror='window.ran = true'><b>x";

    /// <summary>Whether each chart has pixels of a strong colour, which its grid, labels and shading do not have.</summary>
    private const string ChartsHaveLines = """
        selector => [...document.querySelectorAll(selector)].map(canvas => {
          const pixels = canvas.getContext("2d").getImageData(0, 20, canvas.width, canvas.height - 20).data;
          return pixels.some((alpha, at) => at % 4 === 3 && alpha > 150 && Math.abs(pixels[at - 1] - pixels[at - 3]) > 60);
        })
        """;

    private readonly List<string> _complaints = [];

    [Test]
    public async Task A_failing_ramp_is_drawn_in_mid_run_and_afterwards_with_the_network_off()
    {
        SetDefaultExpectTimeout(60_000);
        using var folder = new Scratch();
        using var playwright = await Playwright.CreateAsync();
        await using var browser = await Launch(playwright);
        var release = new TaskCompletionSource();
        var run = new Command(
            Command.AppOf<FailingRamp>().ConfigureServices(services => services.AddSingleton(release)),
            "run", nameof(FailingRamp), "--stage", "6s:30", "--threshold", "Get<Player> p99 < 100ms per 1s", "--grace", "2m", "--dashboard",
            "--out", folder.Root);

        var live = await Open(browser, await run.AddressAfter("Live page"), offline: false);
        await Expect(live.Locator("#failures .example")).ToContainTextAsync(Hostile);
        await Expect(live.Locator(".badge")).ToHaveTextAsync("Running");
        Assert.That(await live.EvaluateAsync<bool[]>(ChartsHaveLines, "#timeline canvas"), Has.Length.EqualTo(5).And.Some.True);
        await Attach(live, "live");
        await live.WaitForResponseAsync("**/data.json");
        release.SetResult();
        await Expect(live.Locator(".badge")).Not.ToHaveTextAsync("Running");
        await run.Exit;

        var report = await Open(browser, new Uri(folder["report.html"]), offline: true);
        await Attach(report, "report");
        foreach (var page in (IPage[])[live, report])
        {
            await AssertShows(page, Command.ResultIn(folder.Root));
        }

        await report.GetByRole(AriaRole.Button, new() { Name = "p99" }).ClickAsync();
        Assert.That(
            (await report.Locator("#operations tbody td:nth-child(9)").AllTextContentsAsync()).Select(NumberIn), Is.Ordered.Descending);
        Assert.That(_complaints, Is.Empty);
    }

    private static async Task AssertShows(IPage page, JsonNode result)
    {
        await Expect(page.Locator(".badge")).ToHaveTextAsync((string)result["verdict"], new() { IgnoreCase = true });
        await Expect(page.Locator(".reasons li")).ToHaveTextAsync(result["reasons"].AsArray().Select(reason => (string)reason));
        await Expect(page.Locator("#failures .example")).ToContainTextAsync(Hostile);
        await Expect(page.Locator("#timeline-key")).ToContainTextAsync("broken: Get<Player> p99");
        Assert.That(
            await page.EvaluateAsync<bool>("() => 'ran' in window || document.querySelector('main b, main img') !== null"), Is.False);
        Assert.That(await page.EvaluateAsync<bool[]>(ChartsHaveLines, "canvas"), Has.Length.EqualTo(6).And.All.True);
        foreach (var figure in (string[])["passed", "failed"])
        {
            Assert.That(
                NumberIn(await page.TextContentAsync($"[data-figure={figure}]")),
                Is.EqualTo((double)result["iterations"][figure]).And.Positive);
        }

        foreach (var row in result["operations"].AsArray())
        {
            var cells =
                await page.Locator("#operations tbody tr", new() { Has = page.GetByText((string)row["name"], new() { Exact = true }) })
                .Locator("td").AllTextContentsAsync();
            Assert.That(cells.Skip(2).Take(2).Select(NumberIn), Is.EqualTo([(double)row["count"], (double)row["errors"]]));
            Assert.That(
                cells.Skip(6).Take(3).Select(NumberIn),
                Is.EqualTo([(double)row["p50Ms"], (double)row["p90Ms"], (double)row["p99Ms"]]).Within(0.6).Percent);
        }
    }

    /// <summary>A count, or a time in milliseconds.</summary>
    private static double NumberIn(string text) =>
        double.Parse(text.Split(' ')[0], CultureInfo.InvariantCulture) * (text.EndsWith(" s", StringComparison.Ordinal) ? 1000 : 1);

    private static Task<IBrowser> Launch(IPlaywright playwright) => playwright.Chromium.LaunchAsync(new()
    {
        ExecutablePath = Environment.GetEnvironmentVariable("PATH").Split(Path.PathSeparator)
            .Select(folder => Path.Combine(folder, "chromium")).First(File.Exists),
        Args =
        [
            "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
            "--disable-sync",
        ],
    });

    private static async Task Attach(IPage page, string name)
    {
        var path = Path.Combine(TestContext.CurrentContext.WorkDirectory, $"{name}.png");
        await page.ScreenshotAsync(new() { Path = path, FullPage = true });
        TestContext.AddTestAttachment(path);
    }

    private async Task<IPage> Open(IBrowser browser, Uri address, bool offline)
    {
        var page = await browser.NewPageAsync(new() { Offline = offline, ColorScheme = offline ? ColorScheme.Light : ColorScheme.Dark });
        page.PageError += (_, error) => _complaints.Add(error);
        page.Console += (_, message) => _complaints.AddRange(message.Type == "error" ? [message.Text] : []);
        await page.GotoAsync(address.AbsoluteUri);
        return page;
    }

    /// <summary>Gets slower with every instance, fails from the twentieth on, and cannot end until it is released.</summary>
    internal sealed class FailingRamp(TaskCompletionSource release) : ScenarioBase
    {
        private static int _instances;

        public override Task SetUp(ISwarmAgent swarm)
        {
            Interlocked.Increment(ref _instances);
            return Task.CompletedTask;
        }

        public override async Task Run(ISwarmAgent swarm)
        {
            var time = TimeSpan.FromMilliseconds(_instances * (5 + (5 * swarm.Random.NextDouble())));
            await Task.Delay(time);
            swarm.Metrics.Record("Get<Player>", time);
            if (_instances >= 20 && swarm.Random.Next(4) == 0)
            {
                throw new InvalidOperationException(Hostile);
            }
        }

        public override Task TearDown(ISwarmAgent swarm) => release.Task;
    }
}
