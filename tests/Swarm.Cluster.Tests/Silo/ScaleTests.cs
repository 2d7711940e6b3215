using System.Diagnostics;
using System.Globalization;
using System.Text.RegularExpressions;
using Swarm.Cluster.Tests.Support;
using Swarm.Results;

namespace Swarm.Cluster.Tests.Silo;

/// <summary>Large runs, which also print what they cost the silo: its CPU time, and its traffic as <c>ss</c> counts it.</summary>
[Explicit, Category("FullSize"), Platform("Linux"), NonParallelizable]
internal sealed class ScaleTests
{
    private static readonly TimeSpan Settling = TimeSpan.FromSeconds(13);
    private static readonly TimeSpan Window = TimeSpan.FromSeconds(10);

    [Test]
    public async Task Two_hundred_agents_in_four_processes_hold_one_run()
    {
        var result = await Measure(processCount: 4, slots: 50, "Knock --rate 200/s", "agent and second", _ => 200);

        Assert.That(result.Health.Count(agent => !agent.Lost), Is.EqualTo(200));
        Assert.That(result.Iterations.Passed, Is.EqualTo(200 * 25));
    }

    [Test]
    public async Task Thousands_of_tickets_a_second_change_hands()
    {
        var result = await Measure(processCount: 2, slots: 1, "Meet -u 1000", "ticket", Tickets);

        Assert.That(result.Iterations.Failed, Is.Zero);
        Assert.That(result.Iterations.Passed, Is.EqualTo(result.Operations.Single(row => row.Name == "tickets").Count / 3 * 4));
    }

    private static double Tickets(RunResult result) => result.Operations.Single(row => row.Name == "tickets").Count / 25.0;

    private static async Task<RunResult> Measure(int processCount, int slots, string load, string unit, Func<RunResult, double> perSecond)
    {
        using var processes = new ProcessSet();
        var (silo, address) = await processes.Silo();
        var agents = Enumerable.Range(0, processCount)
            .Select(number => processes.Swarm($"agent --join {address} --name p{number} --slots {slots}")).ToList();
        var controller = processes.Swarm($"run {load} -d 25s --join {address} --agents {processCount * slots} --out run");
        await agents[0].Says(" in run ");

        async Task<(TimeSpan Silo, TimeSpan Controller, long Bytes, long At)> Read()
        {
            var sockets = processes.Start("ss", "-tin", "src", address);
            await sockets.Exits(0);
            var bytes = Regex.Matches(sockets.Output, @"bytes_(?:sent|received):(\d+)")
                .Sum(match => long.Parse(match.Groups[1].Value, CultureInfo.InvariantCulture));
            return (silo.Process.TotalProcessorTime, controller.Process.TotalProcessorTime, bytes, Stopwatch.GetTimestamp());
        }

        await Task.Delay(Settling);
        var before = await Read();
        await Task.Delay(Window);
        var after = await Read();
        await controller.Says("Results:");

        var result = processes.Files.Result("run");
        var seconds = Stopwatch.GetElapsedTime(before.At, after.At).TotalSeconds;
        var (cores, bytesPerSecond, units) =
            ((after.Silo - before.Silo).TotalSeconds / seconds, (after.Bytes - before.Bytes) / seconds, perSecond(result));
        await TestContext.Out.WriteLineAsync(
            $"{result.Verdict}, {units:0} a second. Silo: {cores:P1} of a core, {bytesPerSecond / 1000:0} kB/s, "
            + $"{silo.Process.WorkingSet64 >> 20} MiB; "
            + $"per {unit}: {cores / units * 1e6:0} µs, {bytesPerSecond / units:0} bytes. "
            + $"Controller: {(after.Controller - before.Controller).TotalSeconds / seconds:P1} of a core. "
            + $"{string.Join(' ', result.Reasons.Take(3))}");
        return result;
    }
}
