using Swarm.Results;

namespace Swarm.Agent.Tests.Steering;

/// <summary>A run in this process that goes on until the test stops it.</summary>
internal sealed class SteeredRun : IAsyncDisposable
{
    private readonly Scratch _scratch = new();
    private readonly SwarmApp _app;

    public SteeredRun(SwarmApp app, string arguments)
    {
        _app = app;
        Command = new Command(app, ["run", .. arguments.Split(' '), "--out", Folder]);
    }

    public Command Command { get; }

    public string Folder => _scratch["run"];

    /// <summary>What the command printed.</summary>
    public async Task<string> Steer(int exitCode, params string[] flags)
    {
        await Poll.Until(() => File.Exists(Path.Combine(Folder, "run.json")) || Command.Exit.IsCompleted ? Folder : null);
        var steer = new Command(_app, ["steer", Folder, .. flags]);
        Assert.That(await steer.Exit, Is.EqualTo(exitCode), () => steer.Output + Command.Output);
        return steer.Output;
    }

    public async Task<RunResult> Stop()
    {
        await Steer(0, "--stop");
        await Command.Exit;
        return StoredResult.Read(Folder);
    }

    public async ValueTask DisposeAsync()
    {
        await new Command(_app, "steer", Folder, "--stop").Exit;
        await Command.Exit;
        _scratch.Dispose();
    }
}
