using System.Collections.Concurrent;
using System.Diagnostics;

namespace Swarm.Agent.Tests.Support;

/// <summary>A program that a test starts, and that ends with the test.</summary>
internal sealed class ChildProcess : IDisposable
{
    private readonly ConcurrentQueue<string> _lines = [];
    private readonly Process _process;

    public ChildProcess(string program, string[] args, params (string Name, string Value)[] variables)
    {
        var start = new ProcessStartInfo(program, args)
        {
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        };
        Array.ForEach(variables, variable => start.Environment[variable.Name] = variable.Value);
        _process = Process.Start(start);
        _process.OutputDataReceived += (_, line) => _lines.Enqueue(line.Data ?? "");
        _process.ErrorDataReceived += (_, line) => _lines.Enqueue(line.Data ?? "");
        _process.BeginOutputReadLine();
        _process.BeginErrorReadLine();
    }

    public IReadOnlyCollection<string> Lines => _lines;

    /// <summary>One of the sample's programs, which are built beside the tests.</summary>
    public static ChildProcess Sample(string name, string[] args, params (string Name, string Value)[] variables)
    {
        // This folder lacks the libraries that the tests take from ASP.NET Core, so the program must find them as the tests do.
        var tests = Path.ChangeExtension(typeof(ChildProcess).Assembly.Location, null);
        string[] host = ["exec", "--runtimeconfig", $"{tests}.runtimeconfig.json", "--depsfile", $"{tests}.deps.json"];
        return new("dotnet", [.. host, Path.Combine(AppContext.BaseDirectory, $"{name}.dll"), .. args], variables);
    }

    public async Task ExitsWith(int code)
    {
        await _process.WaitForExitAsync().WaitAsync(TimeSpan.FromMinutes(2));
        Assert.That(_process.ExitCode, Is.EqualTo(code), () => string.Join('\n', _lines));
    }

    public void Kill()
    {
        _process.Kill();
        _process.WaitForExit();
    }

    public void Dispose()
    {
        Kill();
        _process.Dispose();
    }
}
