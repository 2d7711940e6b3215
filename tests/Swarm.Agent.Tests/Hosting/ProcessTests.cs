using System.Diagnostics;
using Swarm.Agent.Tests.Support;
using Swarm.Results;

namespace Swarm.Agent.Tests.Hosting;

/// <summary>What happens to a real process's console and threads costs a run neither its load nor its result.</summary>
[Platform(Exclude = "Win"), CancelAfter(120_000), Parallelizable(ParallelScope.All)]
internal sealed class ProcessTests : AgentFixture
{
    private Process _agent;

    [TearDown]
    public void EndAgent()
    {
        _agent.Kill();
        _agent.Dispose();
    }

    [Test]
    public async Task An_exception_that_leaves_an_async_void_method_fails_the_run_and_is_named(CancellationToken timeout)
    {
        Start("run ThrowsFromAsyncVoid -d 1h");
        await _agent.WaitForExitAsync(timeout);

        Assert.That(_agent.ExitCode, Is.EqualTo(1));
        Assert.That(Agent.Result.Reasons, Has.One.Match(@"InvalidOperationException .* Scenarios\.cs:\d+.*async void.*nobody awaits me"));
    }

    [Test]
    public async Task A_closed_output_costs_neither_the_result_nor_a_stack_trace(CancellationToken timeout)
    {
        Start("run Ticks -i 5 >&-");
        var errors = await _agent.StandardError.ReadToEndAsync(timeout);
        await _agent.WaitForExitAsync(timeout);

        Assert.That((_agent.ExitCode, Agent.Result.Iterations.Passed), Is.EqualTo((0, 5)));
        Assert.That(errors, Does.Not.Contain("Exception"));
    }

    [Test]
    public async Task A_console_that_nobody_reads_holds_up_no_load_and_each_lost_line_is_counted(CancellationToken timeout)
    {
        Start("run Chatters -i 1000 --log-level information");
        while (!File.Exists(Path.Combine(Agent.Out, "result.json")))
        {
            await Task.Delay(50, timeout);
        }

        var output = await _agent.StandardOutput.ReadToEndAsync(timeout);
        await _agent.WaitForExitAsync(timeout);

        var lost = 2000 - output.Split('\n').Count(line => line.EndsWith("xxx", StringComparison.Ordinal));
        Assert.That((_agent.ExitCode, Agent.Result.Iterations.Passed), Is.EqualTo((0, 1000)));
        Assert.That(Agent.Result.Warnings, Has.One.StartWith($"{Figures.Count(lost)} log lines had to be left out"));
        Assert.That(output.TrimEnd(), Does.EndWith("\nPASSED"));
    }

    private void Start(string command)
    {
        string[] arguments = ["-c", $"exec dotnet \"$0\" {command} --out \"$1\"", typeof(ProcessTests).Assembly.Location, Agent.Out];
        _agent = Process.Start(new ProcessStartInfo("sh", arguments) { RedirectStandardOutput = true, RedirectStandardError = true });
    }
}
