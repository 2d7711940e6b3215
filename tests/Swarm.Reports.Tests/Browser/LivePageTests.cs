using Microsoft.Playwright;
using Swarm.Abstractions;
using Swarm.Reports.Tests.Live;
using static Microsoft.Playwright.Assertions;

namespace Swarm.Reports.Tests.Browser;

[Explicit, Category("External"), Category("Browser")]
public sealed class LivePageTests : BrowserFixture
{
    [Test]
    public async Task Both_of_two_pages_get_the_verdict()
    {
        IPage[] pages;
        using (var live = new LiveServer())
        {
            pages = [await Open(live.Printed), await Open(live.Root)];
            await Task.WhenAll(pages.Select(page => Expect(page.Locator(".badge")).ToHaveTextAsync("Running")));
        }

        await Task.WhenAll(pages.Select(page => Expect(page.Locator(".badge")).ToHaveTextAsync("Passed")));
    }

    [Test]
    public async Task A_run_that_is_frozen_or_killed_stops_saying_Running_and_names_the_command_for_its_report()
    {
        using var live = new LiveServer();
        var page = await Open(live.Printed);
        var badge = page.Locator(".badge");

        // No newer figures come, as from a process that is frozen.
        await Expect(badge).ToHaveTextAsync("No answer");
        await Expect(page.Locator("#verdict code")).ToHaveTextAsync("swarm report launch");
        await Expect(page.Locator("#steering")).ToBeHiddenAsync();

        await page.RouteAsync("**/data.json?*after=2", route => route.AbortAsync("connectionrefused"));
        await Show(live, page, Runs.Lobby(2));
        await Expect(badge).ToHaveTextAsync("No answer");
        await page.UnrouteAllAsync();
        await Show(live, page, Runs.Lobby(3));
        await Expect(badge).ToHaveTextAsync("Running");
    }

    [Test]
    public async Task All_charts_keep_a_zoom_when_another_call_is_picked_and_when_the_first_error_comes()
    {
        using var live = new LiveServer();
        var page = await Open(live.Printed);
        await Show(live, page, Runs.Lobby());
        await Expect(ChartOf(page, "Latency of Chat")).ToBeVisibleAsync();

        var chart = ChartOf(page, "Throughput").Locator(".u-over");
        await chart.DragToAsync(chart, new() { SourcePosition = new() { X = 200, Y = 20 }, TargetPosition = new() { X = 600, Y = 20 } });
        var zoomed = await Ranges(page);
        Assert.That(zoomed, Has.Length.EqualTo(1).And.None.StartsWith("0 "));

        await page.SelectOptionAsync("#charted-operation", $"call:{SyntheticRun.Call}");
        await Expect(ChartOf(page, $"Latency of {SyntheticRun.Call}")).ToBeVisibleAsync();
        Assert.That(await Ranges(page), Is.EqualTo(zoomed));

        await Show(live, page, Runs.Lobby(12) with { Others = _ => [Runs.Of(OperationKind.Call, "Chat", 80, Outcome.Timeout)] });
        await Expect(ChartOf(page, "Errors")).ToBeVisibleAsync();
        await Expect(ChartOf(page, $"Latency of {SyntheticRun.Call}")).ToBeVisibleAsync();
        Assert.That(await Ranges(page), Is.EqualTo(zoomed));

        await chart.DblClickAsync();
        Assert.That(await Ranges(page), Is.EqualTo(["0 to 12"]));
    }

    [Test]
    public async Task A_click_the_focus_a_selection_and_a_scroll_position_outlast_an_update()
    {
        using var live = new LiveServer();
        var page = await Open(live.Printed);
        SyntheticRun After(int seconds) => Runs.Lobby(seconds) with { Failures = [Runs.Failure] };
        await Show(live, page, After(5));
        var row = page.Locator("tr[data-key='call:Chat']");
        await page.AddStyleTagAsync(new() { Content = "#operations table { min-width: 2000px }" });

        await row.Locator("td.text").HoverAsync();
        await page.Mouse.DownAsync();
        await Show(live, page, After(6));
        await page.Mouse.UpAsync();
        await Expect(row).ToHaveAttributeAsync("aria-expanded", "true");

        await row.Locator("td[data-label=Count]").SelectTextAsync();
        await page.Locator("#operations .scroll").EvaluateAsync("box => box.scrollLeft = 40");
        await Show(live, page, After(7));

        await Expect(row).ToBeFocusedAsync();
        await Expect(page.Locator("tr[data-key='scope:Linger'] td[data-label=Count]")).ToHaveTextAsync("7");
        Assert.That(await page.EvaluateAsync<string>("getSelection().toString().trim()"), Is.EqualTo("6"));
        Assert.That(await page.Locator("#operations .scroll").EvaluateAsync<int>("box => box.scrollLeft"), Is.EqualTo(40));
    }

    private static Task Show(LiveServer live, IPage page, SyntheticRun run)
    {
        live.Show(run);
        return Expect(page.Locator("#verdict .facts")).ToContainTextAsync($"Took{run.Seconds} s");
    }
}
