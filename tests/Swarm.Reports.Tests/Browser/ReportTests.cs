using Microsoft.Playwright;
using Swarm.Abstractions;
using Swarm.Results;
using static Microsoft.Playwright.Assertions;

namespace Swarm.Reports.Tests.Browser;

[Explicit, Category("External"), Category("Browser")]
public sealed class ReportTests : BrowserFixture
{
    /// <summary>The text of whatever reaches past the right edge of the page, or of the box that it scrolls in.</summary>
    private const string CutOff = """
        () => [...document.querySelectorAll("main :is(td, canvas, .actor, .arrow span, .tile > *, .u-series)")].filter(element => {
          const edge = Math.min(innerWidth, element.closest(".scroll, .card").getBoundingClientRect().right);
          const overflows = element.clientWidth > 0 && element.scrollWidth > element.clientWidth + 1;
          return overflows || element.getBoundingClientRect().right > edge + 1;
        }).map(element => element.outerHTML.slice(0, 100))
        """;

    [Test]
    public async Task Throughput_falls_when_calls_time_out_or_are_cancelled_and_latency_opens_on_the_call_that_broke()
    {
        OperationInterval[] Collapse(int second) =>
        [
            Runs.Of(OperationKind.Call, "Slow", 900, second == 0 ? [Outcome.Ok] : []),
            Runs.Of(OperationKind.Call, "Move", 30, Enumerable.Repeat(second < 2 ? Outcome.Timeout : Outcome.Cancelled, second * 560)),
        ];
        var page = await Open(new SyntheticRun { Seconds = 3, Pace = second => second == 0 ? 1 : 0, Others = Collapse }.Result());

        Assert.That(await Read(page, "Throughput", "calls", 3), Is.EqualTo(["201/s", "0/s", "0/s"]));
        await Expect(ChartOf(page, "Latency of Move")).ToBeVisibleAsync();
    }

    [Test]
    public async Task Bytes_are_charted_in_all_and_for_a_bot_and_latency_opens_on_the_slowest_call()
    {
        var page = await Open(Runs.Lobby().Result());

        // The iterations of a synthetic run carry the bytes of their calls again.
        Assert.That(await Read(page, "Bytes sent", "in all", 1), Is.EqualTo(["65.6 kB/s"]));
        Assert.That(await Read(page, "Bytes of one bot", "mean", 1), Is.EqualTo(["6.56 kB/s"]));
        await Expect(ChartOf(page, "Latency of Chat")).ToBeVisibleAsync();
        await Expect(ChartOf(page, "Errors")).ToHaveCountAsync(0);
    }

    [Test]
    public async Task Headers_rows_charts_and_legends_work_by_keyboard_and_keep_the_focus()
    {
        var page = await Open(Runs.Lobby().Result());
        async Task Press(params string[] keys)
        {
            foreach (var key in keys)
            {
                await page.Keyboard.PressAsync(key);
            }
        }

        await page.GetByRole(AriaRole.Button, new() { Name = "Max", Exact = true }).FocusAsync();
        await Press("Enter", "Enter");
        await Expect(page.Locator("th[aria-sort=ascending] :focus")).ToHaveTextAsync("Max");
        await Press("Tab", "Enter");
        await Expect(page.Locator("tr:focus + tr.detail")).ToBeVisibleAsync();
        await Press("Enter");
        await Expect(page.Locator("tr:focus")).ToHaveAttributeAsync("aria-expanded", "false");

        await page.FocusAsync("#zoom-out");
        await Press("Tab", "+");
        Assert.That(await Ranges(page), Is.EqualTo(["2.5 to 7.5"]));
        await Press("Escape", "Tab", "Enter");
        Assert.That(await Ranges(page), Is.EqualTo(["0 to 10"]));
        await Expect(page.Locator(".u-series.u-off :focus")).ToHaveTextAsync("bots");
    }

    [Test]
    public async Task Printed_from_dark_mode_everything_fits_A4_and_is_drawn_in_the_colours_of_paper()
    {
        var page = await Open((Runs.Lobby() with { Failures = [Runs.Failure] }).Result(), new() { ColorScheme = ColorScheme.Dark });
        const string Look = """
            () => [Math.max(...[...document.querySelectorAll("canvas")].map(canvas => canvas.getBoundingClientRect().width)) <= 700,
              getComputedStyle(document.querySelector(".u-series + .u-series .u-marker")).backgroundColor].join()
            """;
        await page.EvaluateAsync($"addEventListener('beforeprint', () => window.printed = ({Look})())");

        await page.PdfAsync(new() { Format = "A4" });

        Assert.That(await page.EvaluateAsync<string>("window.printed"), Is.EqualTo("true,rgb(37, 99, 235)"));
        Assert.That(await page.EvaluateAsync<string>(Look), Is.EqualTo("false,rgb(107, 163, 255)"), "the screen is as it was");

        // A4 less its margins is 718 pixels wide.
        await page.SetViewportSizeAsync(718, 1000);
        await page.EmulateMediaAsync(new() { Media = Media.Print });
        await page.EvaluateAsync("dispatchEvent(new Event('beforeprint'))");
        Assert.That(await page.EvaluateAsync<string[]>(CutOff), Is.Empty);
        await Expect(page.Locator(".u-marker").Last).ToHaveCSSAsync("print-color-adjust", "exact");
    }

    [Test]
    public async Task On_a_phone_nothing_is_cut_off_and_a_finger_zooms()
    {
        var page = await Open(
            (Runs.Lobby() with { Failures = [Runs.Failure] }).Result(),
            new() { ViewportSize = new() { Width = 390, Height = 800 }, HasTouch = true, IsMobile = true });

        await Expect(page.Locator(".actor")).ToHaveTextAsync(["leader", "member", "backend"]);
        Assert.That(await page.EvaluateAsync<string[]>(CutOff), Is.Empty);
        Assert.That(await page.EvaluateAsync<int>("document.documentElement.scrollWidth"), Is.EqualTo(390));

        var chart = ChartOf(page, "Throughput").Locator(".u-over");
        await chart.ScrollIntoViewIfNeededAsync();
        var box = await chart.BoundingBoxAsync();
        var screen = await page.Context.NewCDPSessionAsync(page);

        // The finger rests between its moves. A quick one would be a fling, and the browser would use the next tap to stop that.
        var at = DateTimeOffset.UtcNow.AddSeconds(-4).ToUnixTimeSeconds();
        foreach (var (type, across) in new[] { ("touchStart", 0.2), ("touchMove", 0.4), ("touchMove", 0.6), ("touchEnd", 0.6) })
        {
            var finger = new { x = box.X + (across * box.Width), y = box.Y + 30 };
            await screen.SendAsync(
                "Input.dispatchTouchEvent", new() { ["type"] = type, ["touchPoints"] = new[] { finger }, ["timestamp"] = ++at });
        }

        await page.WaitForFunctionAsync("() => Math.round(document.querySelector('#timeline .chart').dataset.to) === 6");
        await page.TapAsync("#zoom-out");

        // The browser makes a click of a tap only after the finger has left.
        await page.WaitForFunctionAsync("() => Math.round(document.querySelector('#timeline .chart').dataset.to) !== 6");
        Assert.That(await Ranges(page), Is.EqualTo(["0 to 10"]));
    }

    [Test]
    public async Task One_failed_iteration_has_no_charts_and_its_story_is_on_the_first_screen()
    {
        var result = new SyntheticRun { Seconds = 1, PerSecond = 1, ErrorShare = 1, Failures = [Runs.Failure] }.Result();
        var page = await Open(result with { Gauges = [new GaugeResult("instances", 1, 1, 1, 1)] });

        await Expect(page.Locator(".story")).ToBeInViewportAsync();
        await Expect(page.Locator("canvas")).ToHaveCountAsync(0);
        await Expect(page.Locator("#timeline")).ToBeHiddenAsync();
        await Expect(page.GetByText("in 1 instance", new() { Exact = true })).ToBeVisibleAsync();
    }

    [Test]
    public async Task A_failure_in_the_warm_up_is_in_the_tile_as_it_is_in_the_verdict_and_a_mix_names_its_scenario()
    {
        var plan = new SyntheticRun().Plan;
        var page = await Open(new SyntheticRun
        {
            Seconds = 3,
            PerSecond = 147,
            ErrorShare = 1,
            Plan = plan with
            {
                Warmup = TimeSpan.FromSeconds(1),
                Scenarios = [.. plan.Scenarios, new ScenarioPlan("Shop", new LoopingPlan(1))],
            },
            Others = second => second == 0 ? [Runs.Of(OperationKind.Iteration, "Play", 1, Outcome.Error) with { IsWarmup = true }] : [],
            Failures = [Runs.Failure with { Count = 442 }],
        }.Result());

        await Expect(page.Locator(".reasons")).ToContainTextAsync("442 iterations of Play failed");
        await Expect(page.Locator(".tile:has([data-figure=failed])")).ToHaveTextAsync("Iterations failed4421 of them in the warm-up");
        await Expect(page.Locator(".failure > summary")).ToContainTextAsync("Play: The invite never came");
    }
}
