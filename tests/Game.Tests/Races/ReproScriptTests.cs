using System.Diagnostics;

namespace Game.Tests.Races;

/// <summary>Runs the scripts as a user would, which needs the SDK to build them.</summary>
[Explicit, Category("External"), NonParallelizable]
public sealed class ReproScriptTests
{
    private GameBackend _buggy;

    // The window is wider than its default, so that a busy machine cannot make a script miss it twenty times.
    [OneTimeSetUp]
    public async Task Start() =>
        _buggy = await GameBackend.Start(new() { LastSeatBug = true, DoubleRewardBug = true, LostPushBug = true, RaceWindowMs = 100 });

    [OneTimeTearDown]
    public async Task Stop() => await _buggy.DisposeAsync();

    [TestCase("last-seat", "exactly one of the two gets the last seat")]
    [TestCase("double-reward", "a quest pays only once")]
    [TestCase("lost-push", "the guest learns of the invite")]
    [NonParallelizable]
    public async Task A_script_fails_with_its_bug_on_and_passes_with_it_off(string script, string check)
    {
        var on = await DotnetRun($"{script}.cs", "--target", _buggy.WebSocket.AbsoluteUri);
        var off = await DotnetRun("--no-build", $"{script}.cs", "--target", SharedBackend.Server.WebSocket.AbsoluteUri);

        Assert.That(on.ExitCode, Is.EqualTo(1), on.Output);
        Assert.That(on.Output, Does.Contain("game.AccountService/Login").And.Contain($"Check failed: {check}"));
        Assert.That(off.ExitCode, Is.Zero, off.Output);
    }

    private static async Task<(int ExitCode, string Output)> DotnetRun(params string[] arguments)
    {
        using var process = Process.Start(
            new ProcessStartInfo("dotnet", ["run", .. arguments]) { WorkingDirectory = ScriptFolder(), RedirectStandardOutput = true });
        var output = await process.StandardOutput.ReadToEndAsync();
        await process.WaitForExitAsync();
        return (process.ExitCode, output);
    }

    private static string ScriptFolder()
    {
        var folder = new DirectoryInfo(AppContext.BaseDirectory);
        while (!File.Exists(Path.Combine(folder.FullName, "Swarm.sln")))
        {
            folder = folder.Parent;
        }

        return Path.Combine(folder.FullName, "scenarios", "repro");
    }
}
