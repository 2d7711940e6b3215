using Microsoft.Playwright;
using Swarm.Reports.Html;
using Swarm.Results;

namespace Swarm.Reports.Tests.Browser;

/// <summary>Opens pages in one Chromium that all tests share, and fails a test in which a page's script throws.</summary>
[NonParallelizable]
public abstract class BrowserFixture
{
    private readonly List<IPage> _pages = [];
    private readonly List<string> _complaints = [];

    [TearDown]
    public async Task ClosePages()
    {
        string[] complaints = [.. _complaints];
        await Task.WhenAll(_pages.Select(page => page.CloseAsync()));
        _pages.Clear();
        _complaints.Clear();
        Assert.That(complaints, Is.Empty);
    }

    protected static ILocator ChartOf(IPage page, string title) => page.Locator($"#timeline .chart:has(h3:text('{title}'))");

    /// <summary>The values of one line of a chart, as its legend gives them while the keyboard walks along it.</summary>
    protected static async Task<List<string>> Read(IPage page, string title, string line, int points)
    {
        var chart = ChartOf(page, title);
        List<string> values = [];
        for (var point = 0; point < points; point++)
        {
            await chart.PressAsync(point == 0 ? "Home" : "ArrowRight");
            values.Add(await chart.Locator($".u-series:has(.u-label:text-is('{line}')) .u-value").TextContentAsync());
        }

        return values;
    }

    /// <summary>Each different stretch of the clock that the timeline's charts show.</summary>
    protected static Task<string[]> Ranges(IPage page) => page.EvaluateAsync<string[]>(
        "[...new Set([...document.querySelectorAll('#timeline .chart')].map(({ dataset }) => `${dataset.from} to ${dataset.to}`))]");

    protected async Task<IPage> Open(Uri address, BrowserNewPageOptions options = null)
    {
        var page = await (await Chromium.Browser()).NewPageAsync(options);
        _pages.Add(page);
        page.PageError += (_, error) => _complaints.Add(error);

        // The browser also logs each request that fails, which some tests bring about.
        page.Console += (_, message) => _complaints.AddRange(
            message.Type == "error" && !message.Text.StartsWith("Failed to load", StringComparison.Ordinal) ? [message.Text] : []);
        await page.GotoAsync(address.AbsoluteUri);
        return page;
    }

    protected async Task<IPage> Open(RunResult result, BrowserNewPageOptions options = null)
    {
        using var folder = new Scratch();
        ResultFile.Write(folder["report.html"], output => ReportPage.Write(output, new ReportView(result)));
        return await Open(new Uri(folder["report.html"]), options);
    }
}
