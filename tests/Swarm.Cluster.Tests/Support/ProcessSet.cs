using System.Collections.Concurrent;
using System.Diagnostics;
using System.Globalization;
using System.Text.RegularExpressions;
using Swarm.Cluster.TestAgent;

namespace Swarm.Cluster.Tests.Support;

/// <summary>The processes of one test, in one scratch folder. All are killed at its end.</summary>
internal sealed class ProcessSet : IDisposable
{
    private readonly List<Child> _children = [];

    public Scratch Files { get; } = new();

    public Child Start(string program, params string[] arguments)
    {
        _children.Add(new Child(new ProcessStartInfo(program, arguments) { WorkingDirectory = Files.Root }));
        return _children[^1];
    }

    /// <summary>Starts the test agent, in a network namespace if one is named.</summary>
    public Child Swarm(string line, string inNamespace = null)
    {
        string[] arguments = [typeof(TestAgentApp).Assembly.Location, .. line.Split(' ')];
        return inNamespace is null ? Start("dotnet", arguments) : Start("ip", ["netns", "exec", inNamespace, "dotnet", .. arguments]);
    }

    public async Task<(Child Process, string Address)> Silo(string flags = "--listen 127.0.0.1:0", string inNamespace = null)
    {
        var silo = Swarm($"silo {flags}", inNamespace);
        await silo.Says("listening on");
        return (silo, Regex.Match(silo.Output, @"listening on ([\d.]+:\d+)").Groups[1].Value);
    }

    public void Dispose()
    {
        _children.ForEach(child => child.Dispose());
        Files.Dispose();
    }
}

/// <summary>A process and what it has written.</summary>
internal sealed class Child : IDisposable
{
    private readonly ConcurrentQueue<string> _lines = new();

    public Child(ProcessStartInfo start)
    {
        start.RedirectStandardOutput = start.RedirectStandardError = true;
        Process = Process.Start(start);
        Process.OutputDataReceived += (_, line) => _lines.Enqueue(line.Data);
        Process.ErrorDataReceived += (_, line) => _lines.Enqueue(line.Data);
        Process.BeginOutputReadLine();
        Process.BeginErrorReadLine();
    }

    public Process Process { get; }

    public string Output => string.Join('\n', _lines);

    public Task Says(string text) =>
        Eventually.Holds(() => Output.Contains(text, StringComparison.Ordinal), () => $"No \"{text}\" in:\n{Output}");

    public async Task Exits(int code) => Assert.That(await ExitCode(), Is.EqualTo(code), Output);

    public async Task<int> ExitCode()
    {
        await Eventually.Holds(() => Process.HasExited, () => $"It has not ended:\n{Output}");
        await Process.WaitForExitAsync();
        return Process.ExitCode;
    }

    /// <summary>Swarm takes this as it takes Ctrl-C, which a process that was started in the background ignores.</summary>
    public void Terminate() =>
        Process.Start("sh", ["-c", string.Create(CultureInfo.InvariantCulture, $"kill -TERM {Process.Id}")]).Dispose();

    public void Dispose()
    {
        Process.Kill(entireProcessTree: true);
        Process.WaitForExit(Eventually.Limit);
        Process.Dispose();
    }
}
