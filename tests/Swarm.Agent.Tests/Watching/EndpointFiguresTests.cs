using Swarm.Agent.Watching;
using Swarm.Results;
using static System.FormattableString;

namespace Swarm.Agent.Tests.Watching;

internal sealed class EndpointFiguresTests
{
    [Test]
    public async Task A_process_gives_its_usual_figures_each_in_its_unit()
    {
        var readings = await Read(2, second => Invariant($"""
            # TYPE process_cpu_seconds counter
            process_cpu_seconds_total {10 + (second * 1.5)} 1767225600.5 # {"{trace_id=\"a\"}"} 7
            process_resident_memory_bytes 2.5e+08
            process_open_fds 12
            go_gc_duration_seconds_sum {second * 0.25}
            process_network_receive_bytes_total {second * 4000}
            broken NaN
            # EOF
            """));

        Assert.That(readings[0].Gauges.Select(gauge => gauge.Figure), Is.EqualTo(["memory", "descriptors"]));
        Assert.That(
            readings[1].Gauges.Select(gauge => $"{gauge.GaugeName()} {Figures.InUnit(gauge.Value, gauge.Unit)}"),
            Is.EqualTo(["api cpu 150%", "api memory 250 MB", "api descriptors 12", "api gc 25.0%", "api network in 4.00 kB/s"]));
    }

    [Test]
    public async Task A_node_exporter_gives_the_figures_of_the_machine_and_not_its_own()
    {
        var readings = await Read(2, second => Invariant($$"""
            node_cpu_seconds_total{cpu="0",mode="user"} {{second * 0.5}}
            node_cpu_seconds_total{cpu="0",mode="idle"} {{second * 0.5}}
            node_cpu_seconds_total{cpu="1",mode="idle"} {{second}}
            node_memory_MemTotal_bytes 8000
            node_memory_MemAvailable_bytes 3000
            node_network_transmit_bytes_total{device="eth0"} {{second * 70}}
            node_network_transmit_bytes_total{device="lo"} {{second * 900}}
            process_resident_memory_bytes 1
            """));

        Assert.That(
            readings[1].Gauges.Select(gauge => (gauge.Figure, gauge.Value)),
            Is.EqualTo([("cpu", 25.0), ("memory", 5000.0), ("network out", 70.0)]));
    }

    [TestCase(30, 1000, TestName = "A_counter_that_fell_has_restarted")]
    [TestCase(500, 2000, TestName = "A_counter_of_a_process_with_a_later_start_has_restarted")]
    public async Task A_rate_survives_a_restart(int afterRestart, int startTime)
    {
        int[] counts = [100, 110, afterRestart, afterRestart + 10];
        var readings = await Read(
            4,
            second => Invariant($"process_start_time_seconds {(second < 2 ? 1000 : startTime)}\njobs_total {counts[second]}"),
            "jobs_total");

        Assert.That(readings.SelectMany(reading => reading.Gauges).Select(gauge => gauge.Value), Is.EqualTo([10, afterRestart, 10]));
    }

    [Test]
    public async Task A_named_metric_is_the_sum_of_the_series_with_its_labels_even_of_those_that_are_new()
    {
        var readings = await Read(
            2,
            second => second == 0 ? "up 1" : """
                requests_total{path="/a} \" 9",code="500"} 3
                requests_total{code="500",path="/b"} 4
                requests_total{code="200",subcode="500"} 100
                """,
            "requests_total{code=\"500\"}");

        Assert.That(readings[1].Gauges.Select(gauge => (gauge.Value, gauge.Unit)), Is.EqualTo([(7.0, "/s")]));
    }

    [Test]
    public async Task A_climb_and_a_step_have_moved_and_noise_and_a_steady_rate_have_not()
    {
        var readings = await Read(20, second => Invariant($"""
            queue_length {second * 50}
            lock_waits {(second < 17 ? 1 : 40)}
            noisy {100 + (second % 2 * 60)}
            steady_total {second * 1000}
            uptime_seconds {90_000 + second}
            """));

        Assert.That(
            readings[^1].Moved.Select(moved => (moved.Series, moved.After)), Is.EqualTo([("lock_waits", 40.0), ("queue_length", 950.0)]));
    }

    [Test]
    public async Task Past_the_bound_on_series_and_on_a_line_the_usual_figures_are_still_read()
    {
        var crowd = string.Concat(Enumerable.Range(0, SeriesSet.MaxOthers).Select(index => Invariant($"players{{id=\"{index}\"}} 1\n")));
        var readings = await Read(
            2, second => Invariant($"{crowd}late {second}\n{new string('x', 200_000)} 1\nprocess_resident_memory_bytes 5\n"));

        Assert.That(readings[1].Gauges.Single().Value, Is.EqualTo(5));
        Assert.That(readings[1].Moved, Is.Empty, "the series past the bound is not kept");
    }

    private static async Task<List<BackendReading>> Read(int seconds, Func<int, string> answerAt, params string[] named)
    {
        var endpoint = new WatchedEndpoint("api", new Uri("http://localhost/metrics"), [.. named.Select(MetricSelector.Read)]);
        var (figures, readings) = (new EndpointFigures(endpoint, text => text), new List<BackendReading>());
        for (var second = 0; second < seconds; second++)
        {
            using var answer = new StringReader(answerAt(second));
            readings.Add(await figures.Read(answer, second, CancellationToken.None));
        }

        return readings;
    }
}
