using System.Globalization;
using System.Text.Json.Nodes;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Playwright;
using static Microsoft.Playwright.Assertions;

namespace Swarm.Reports.Tests.Browser;

[Explicit, Category("External"), Category("Browser")]
public sealed class RealRunTests : BrowserFixture
{
    private const string Hostile = "</script><script>window.ran = true</script><img src=x onerror='window.ran = true'><b>x";

    /// <summary>Whether each chart has pixels of a strong colour, which its grid, labels and shading do not have.</summary>
    private const string ChartsHaveLines = """
        selector => [...document.querySelectorAll(selector)].map(canvas => {
          const pixels = canvas.getContext("2d").getImageData(0, 20, canvas.width, canvas.height - 20).data;
          return pixels.some((alpha, at) => at % 4 === 3 && alpha > 150 && Math.abs(pixels[at - 1] - pixels[at - 3]) > 60);
        })
        """;

    [Test]
    public async Task A_failing_ramp_is_drawn_in_mid_run_and_afterwards_with_the_network_off()
    {
        using var folder = new Scratch();
        var release = new TaskCompletionSource();

        // On the real machine, whose health is one of the charts.
        var run = new Command(
            new SwarmApp().AddScenario<FailingRamp>().ConfigureServices(services => services.AddSingleton(release)),
            "run", nameof(FailingRamp), "--stage", "6s:30", "--threshold", "Get<Player> p99 < 100ms per 1s", "--grace", "2m", "--dashboard",
            "--out", folder.Root);

        var live = await Open(await run.AddressAfter("Live page"), new() { ColorScheme = ColorScheme.Dark });
        await Expect(live.Locator("#failures .example")).ToContainTextAsync(Hostile);
        await Expect(live.Locator(".badge")).ToHaveTextAsync("Running");
        Assert.That(await live.EvaluateAsync<bool[]>(ChartsHaveLines, "#timeline canvas"), Has.Some.True);
        await Attach(live, "live");
        release.SetResult();
        await Expect(live.Locator(".badge")).Not.ToHaveTextAsync("Running");
        await run.Exit;

        var report = await Open(new Uri(folder["report.html"]), new() { Offline = true });
        await Attach(report, "report");
        foreach (var page in (IPage[])[live, report])
        {
            await AssertShows(page, Command.ResultIn(folder.Root));
        }

        await report.Locator("#operations").GetByRole(AriaRole.Button, new() { Name = "p99" }).ClickAsync();
        Assert.That(
            (await report.Locator("#operations tbody td:nth-child(9)").AllTextContentsAsync()).Select(NumberIn), Is.Ordered.Descending);
    }

    [Test]
    public async Task The_controls_steer_the_run_and_each_change_is_on_the_timeline()
    {
        using var folder = new Scratch();
        var run = new Command(
            Command.AppOf<Pause>(), "run", nameof(Pause), "--rate", "10/s", "-d", "2m", "--dashboard", "--out", folder.Root);
        var address = await run.AddressAfter("Live page");
        var (owner, guest) = (await Open(address), await Open(new Uri(address, "/")));
        Task Answers(string text) => Expect(owner.Locator("#steering-answer")).ToContainTextAsync(text);
        async Task Enter(string label, string text)
        {
            await owner.GetByLabel(label, new() { Exact = true }).FillAsync(text);
            await owner.Keyboard.PressAsync("Enter");
        }

        await Enter("Rate", "100");
        await Answers("has no unit. Write 100/s");
        await Enter("Rate", "100/s");
        await Answers("Pause to 100/s");
        await owner.ClickAsync("#steering-more");
        await Answers("Pause to 110/s");
        await Enter("Note", Hostile);
        await Expect(guest.Locator(".changes li")).ToHaveCountAsync(3);
        await Expect(guest.Locator("#steering")).ToBeHiddenAsync();
        owner.Dialog += (_, dialog) => dialog.AcceptAsync();
        await owner.ClickAsync("#steering-stop");

        await run.ExitsWith(0);
        await Expect(owner.Locator(".badge")).ToHaveTextAsync("Passed");
        await Expect(owner.Locator(".changes")).ToContainTextAsync(Hostile);
        await Expect(owner.Locator("#plan")).ToContainTextAsync("Pause to 100/s at");
        Assert.That(Directory.GetFiles(folder.Root).Select(File.ReadAllText), Has.None.Contains(address.AbsolutePath.Trim('/')));
    }

    [Test]
    public async Task Faults_options_and_limits_are_shown_and_their_time_is_not_called_the_backends()
    {
        using var folder = new Scratch();
        await new Command(
            Command.AppOf<Pause>(),
            "run", nameof(Pause), "--latency", "200ms", "--set", "Milliseconds=2", "--max-errors", "7", "--call-timeout", "3s",
            "--out", folder.Root).Exit;

        var page = await Open(new Uri(folder["report.html"]));

        await Expect(page.Locator("#verdict")).ToContainTextAsync("--latency 200ms");
        Assert.That(
            await page.TextContentAsync("#plan"),
            Does.Contain("Pause.Milliseconds2").And.Contain("7 errors").And.Contain("--call-timeout3s"));
        await Expect(page.Locator("#health")).Not.ToContainTextAsync("the backend's");
    }

    [Test]
    public async Task Against_a_closed_port_the_story_comes_first_and_the_pause_between_tries_is_no_latency()
    {
        using var folder = new Scratch();
        using var closed = new ClosedPort();
        var target = $"ws://{closed.Address}/";
        await new Command(Command.AppOf<Connect>(), "run", nameof(Connect), "-u", "2", "-d", "2s", "--target", target, "--out", folder.Root)
            .ExitsWith(1);

        var page = await Open(new Uri(folder["report.html"]));

        await Expect(page.Locator("#figures + #failures .example").First).ToBeInViewportAsync();
        await Expect(page.Locator("#operations")).ToContainTextAsync("Connect.BackOff");
        await Expect(page.Locator("#charted-operation")).Not.ToContainTextAsync("BackOff");
        await Expect(page.Locator("#timeline h3", new() { HasTextRegex = new("Latency|Throughput|Bytes") })).ToHaveCountAsync(0);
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

    private static async Task Attach(IPage page, string name)
    {
        var path = Path.Combine(TestContext.CurrentContext.WorkDirectory, $"{name}.png");
        await page.ScreenshotAsync(new() { Path = path, FullPage = true });
        TestContext.AddTestAttachment(path);
    }

    internal sealed class Pause : ScenarioBase
    {
        [ScenarioOption("How long an iteration takes.")]
        public int Milliseconds { get; set; } = 1;

        public override Task Run(ISwarmAgent swarm) => swarm.Think(TimeSpan.FromMilliseconds(Milliseconds));
    }

    internal sealed class Connect : ScenarioBase
    {
        public override Task SetUp(ISwarmAgent swarm) => Spawn<Player>().Connection.Connect();

        public override Task Run(ISwarmAgent swarm) => Task.CompletedTask;
    }

    internal sealed class Player(BotRuntime runtime, BotConnection connection) : BotClientBase(runtime)
    {
        public BotConnection Connection => connection;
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
