using System.Text.Json.Nodes;

namespace Game.Tests.Scenarios;

/// <summary>The DevServer and its machine, both watched. It needs <c>prometheus-node-exporter</c> on the PATH.</summary>
[Explicit, Category("External"), NonParallelizable]
public sealed class NodeExporterTests
{
    [TestCase(true, TestName = "A_telemetry_leak_breaks_the_memory_threshold_and_its_queue_is_among_what_moved")]
    [TestCase(false, TestName = "Without_the_leak_the_memory_threshold_holds")]
    public async Task Watch(bool leaks)
    {
        await using var exporter = new ServerProgram();
        await exporter.Start("", "prometheus-node-exporter", $"--web.listen-address=127.0.0.1:{exporter.Port}", "--log.level=error");

        var (exit, output) = await ChildProgram.Run(
            "Game.Scenarios", "run", "Ping", "-u", "8", "-i", "10000", "--set", $"Server:LeakTelemetry={leaks}",
            "--watch", $"host=http://127.0.0.1:{exporter.Port}/metrics", "--out", exporter.PathOf("run"), "--latency", "2ms",
            "--threshold", "backend memory max < 250MB", "--threshold", "host cpu max <= 100%", "--threshold", "host memory max > 100MB");

        Assert.That(exit, Is.EqualTo(leaks ? 1 : 0), output);
        var thresholds = JsonNode.Parse(await File.ReadAllTextAsync(exporter.PathOf("run/result.json")))["thresholds"].AsArray()
            .Where(threshold => (string)threshold["status"] != "held").ToList();
        Assert.That(
            thresholds.Select(threshold => (string)threshold["subject"]), leaks ? Is.EqualTo(["backend memory"]) : Is.Empty, output);
        if (leaks)
        {
            var leads = thresholds[0]["moved"]["series"].AsArray().Select(series => (string)series["series"]);
            Assert.That(leads, Does.Contain("game_telemetry_queue_length"), output);
            Assert.That(output, Does.Contain("leads, not causes").And.Contain("backend game_telemetry_queue_length"));
        }
    }
}
