using System.Diagnostics;
using System.Net;
using System.Reflection;
using Swarm.Agent.Display;
using Swarm.Cluster.Connection;
using Swarm.Cluster.Protocol;
using Swarm.Cluster.Security;

namespace Swarm.Cluster.Agents;

/// <summary>
/// Copies of this program, started as agents. Each ends when its standard input closes, which the system sees to even if this process is
/// killed. They get the key through that pipe too, so it is never in a file or on a command line.
/// </summary>
internal sealed class LocalAgents(ClusterKey key, Terminal terminal) : IDisposable
{
    private readonly Dictionary<string, Process> _processes = [];
    private readonly CancellationTokenSource _anyExited = new();
    private WorkWatch? _watch;

    public CancellationToken AnyExited => _anyExited.Token;

    /// <summary>How long they get to end by themselves, before they are killed.</summary>
    public TimeSpan LongestExit { get; init; } = TimeSpan.FromSeconds(5);

    public void Start(string name, IPEndPoint silo, string folder, MachineSetup? machine = null)
    {
        var start = new ProcessStartInfo(Environment.ProcessPath!)
        {
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        };
        string[] arguments =
        [
            .. Path.GetFileNameWithoutExtension(start.FileName) == "dotnet"
                ? [Assembly.GetEntryAssembly()!.Location]
                : Array.Empty<string>(),
            "agent", ClusterSettings.Join.Flag, silo.ToString(), AgentVerb.AgentName.Flag, name, AgentVerb.ExitWithParent.Flag,
            AgentVerb.KeyFromInput.Flag, AgentVerb.PartsFolder.Flag, folder,
            .. machine is null ? Array.Empty<string>() : [AgentVerb.OverSsh.Flag],
        ];
        Array.ForEach(arguments, start.ArgumentList.Add);
        start.Environment.Remove(ClusterSettings.Key.Variable);
        start.Environment.Remove(AgentVerb.Slots.Variable);

        var process = new Process { StartInfo = start, EnableRaisingEvents = true };
        process.Exited += (_, _) => _anyExited.Cancel();
        process.OutputDataReceived += (_, line) => Show(name, line.Data);
        process.ErrorDataReceived += (_, line) => Show(name, line.Data);
        process.Start();
        _processes.Add(name, process);
        process.BeginOutputReadLine();
        process.BeginErrorReadLine();
        try
        {
            process.StandardInput.WriteLine($"{key.ToLine()}\n{machine?.ToLine()}");
        }
        catch (IOException)
        {
            // The process has ended already, which AnyExited reports.
        }
    }

    /// <summary>Names, each second, those that have used CPU. Call it when all have been started.</summary>
    public void WatchWork(Action<WorkingAgents> vouch) => _watch = new WorkWatch(_processes, vouch);

    public void Dispose()
    {
        _watch?.Dispose();
        _processes.Values.ToList().ForEach(process => process.StandardInput.BaseStream.Close());
        var start = Stopwatch.GetTimestamp();
        foreach (var process in _processes.Values)
        {
            var left = LongestExit - Stopwatch.GetElapsedTime(start);
            if (!process.WaitForExit(left > TimeSpan.Zero ? left : TimeSpan.Zero))
            {
                process.Kill(entireProcessTree: true);
            }

            process.Dispose();
        }
    }

    private void Show(string name, string? line)
    {
        if (line is not null)
        {
            terminal.Log([new Line($"[{name}] {line}")]);
        }
    }
}
