using Microsoft.Playwright;

namespace Swarm.Reports.Tests.Browser;

/// <summary>The browser of this folder's tests. It is started by the first that needs it.</summary>
[SetUpFixture]
public sealed class Chromium
{
    private static readonly Lazy<Task<(IPlaywright Driver, IBrowser Browser)>> Started = new(Start);

    public static async Task<IBrowser> Browser() => (await Started.Value).Browser;

    [OneTimeTearDown]
    public async Task Close()
    {
        if (Started.IsValueCreated)
        {
            var (driver, browser) = await Started.Value;
            await browser.DisposeAsync();
            driver.Dispose();
        }
    }

    private static async Task<(IPlaywright, IBrowser)> Start()
    {
        Assertions.SetDefaultExpectTimeout(30_000);
        var driver = await Playwright.CreateAsync();
        return (driver, await driver.Chromium.LaunchAsync(new()
        {
            ExecutablePath = Environment.GetEnvironmentVariable("PATH").Split(Path.PathSeparator)
                .Select(folder => Path.Combine(folder, "chromium")).First(File.Exists),
            Args =
            [
                "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
                "--disable-sync",
            ],
        }));
    }
}
