using System.Diagnostics;
using System.Globalization;
using Swarm.Agent.Tests.Support;
using Swarm.Results;

namespace Swarm.Agent.Tests.Hosting;

/// <summary>These send SIGTERM, since a process that was started in the background of a script inherits an ignored SIGINT.</summary>
[Platform(Exclude = "Win"), CancelAfter(120_000), Parallelizable(ParallelScope.All)]
internal sealed class SignalTests : AgentFixture
{
    private Process _agent;

    [TearDown]
    public void EndAgent()
    {
        _agent.Kill();
        _agent.Dispose();
    }

    [TestCase("TERM")]
    [TestCase("HUP")]
    public async Task A_signal_ends_the_run_with_its_results_written(string signal, CancellationToken timeout)
    {
        await Start("run Ticks -d 1h", timeout);
        await Signal(signal, timeout);
        var output = await _agent.StandardOutput.ReadToEndAsync(timeout);
        await _agent.WaitForExitAsync(timeout);

        var (result, counts) = (Agent.Result, Agent.Result.Iterations);
        Assert.That((_agent.ExitCode, result.Verdict), Is.EqualTo((130, Verdict.Interrupted)));
        Assert.That(counts.Started, Is.AtLeast(3).And.EqualTo(counts.Passed + counts.Failed + counts.Cancelled));
        Assert.That(output, Does.Contain("\nINTERRUPTED\n"));
        Assert.That(output.Any(letter => letter == '\u001b'), Is.False, "piped output has no escape codes");
    }

    [Test]
    public async Task A_second_signal_exits_at_once_even_with_every_pool_thread_blocked(CancellationToken timeout)
    {
        await Start("run BlocksEveryThread -u 500 -d 1h --grace 1h", timeout);
        await Signal("TERM", timeout);
        await ReadUntil(_agent.StandardError, "Stopping", timeout);

        // A signal right after the first counts as its echo.
        while (!_agent.WaitForExit(200))
        {
            await Signal("TERM", timeout);
        }

        Assert.That(_agent.ExitCode, Is.EqualTo(130));
    }

    private static async Task ReadUntil(StreamReader reader, string text, CancellationToken timeout)
    {
        while (!(await reader.ReadLineAsync(timeout) ?? throw new EndOfStreamException(text)).Contains(text, StringComparison.Ordinal))
        {
        }
    }

    private Task Start(string command, CancellationToken timeout)
    {
        string[] arguments = [typeof(SignalTests).Assembly.Location, .. command.Split(' '), "--out", Agent.Out];

        // Under nohup, SIGHUP would be inherited as ignored.
        var start = OperatingSystem.IsLinux()
            ? new ProcessStartInfo("env", ["--default-signal=HUP", "dotnet", .. arguments])
            : new ProcessStartInfo("dotnet", arguments);
        start.RedirectStandardOutput = start.RedirectStandardError = true;
        _agent = Process.Start(start);
        return ReadUntil(_agent.StandardOutput, Ticks.Began, timeout);
    }

    private async Task Signal(string name, CancellationToken timeout)
    {
        using var kill = Process.Start("sh", ["-c", $"kill -{name} " + _agent.Id.ToString(CultureInfo.InvariantCulture)]);
        await kill.WaitForExitAsync(timeout);
    }
}
