using Microsoft.Extensions.Time.Testing;
using OpenTelemetry.Trace;
using Swarm.Agent.Configuration;
using Swarm.Agent.Telemetry;

namespace Swarm.Agent.Tests.Telemetry;

public sealed class OtlpSettingsTests
{
    [TestCase("", false, false, false)]
    [TestCase("OTEL_EXPORTER_OTLP_ENDPOINT=", false, false, false)]
    [TestCase("OTEL_EXPORTER_OTLP_ENDPOINT=http://c", true, true, true)]
    [TestCase("OTEL_EXPORTER_OTLP_ENDPOINT=http://c OTEL_METRICS_EXPORTER=none", true, false, true)]
    [TestCase("OTEL_EXPORTER_OTLP_ENDPOINT=http://c OTEL_SDK_DISABLED=TRUE", false, false, false)]
    [TestCase("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=http://c", true, false, false)]
    [TestCase("OTEL_LOGS_EXPORTER=console,otlp", false, false, true)]
    public void The_standard_variables_choose_the_signals(string variables, bool traces, bool metrics, bool logs)
    {
        var settings = Settings(variables);

        Assert.That((settings.Traces, settings.Metrics, settings.Logs), Is.EqualTo((traces, metrics, logs)));
    }

    [Test]
    public void Values_that_the_SDK_would_ignore_are_refused()
    {
        var problems = new Problems();

        Settings("OTEL_EXPORTER_OTLP_ENDPOINT=collector:4317 OTEL_EXPORTER_OTLP_LOGS_PROTOCOL=http/json").Check(problems);

        Assert.That(
            problems.ThrowIfAny,
            Throws.TypeOf<UsageException>().With.Message.Contains("\"collector:4317\"").And.Message.Contains("\"http/json\""));
    }

    [Test]
    public void A_refused_endpoint_is_quoted_without_its_password()
    {
        var problems = new Problems();

        Settings("OTEL_EXPORTER_OTLP_ENDPOINT=grpc://user:hunter2@collector").Check(problems);

        Assert.That(problems.ThrowIfAny, Throws.TypeOf<UsageException>().With.Message.Contains("\"grpc://***@collector\""));
    }

    [TestCase("", 3000)]
    [TestCase("OTEL_EXPORTER_OTLP_TIMEOUT=20000", 20_000)]
    public void The_end_of_a_run_waits_for_the_collector_as_long_as_an_export_may_take(string variables, int milliseconds) =>
        Assert.That(Settings(variables).LastWaitMs, Is.EqualTo(milliseconds));

    [Test]
    public void A_timeout_that_is_no_number_of_milliseconds_is_refused([Values("10s", "0", "-1", "1.5", "99999999999")] string timeout)
    {
        var problems = new Problems();

        Settings($"OTEL_EXPORTER_OTLP_ENDPOINT=http://c OTEL_EXPORTER_OTLP_TIMEOUT={timeout}").Check(problems);

        Assert.That(problems.ThrowIfAny, Throws.TypeOf<UsageException>().With.Message.Contains($"TIMEOUT \"{timeout}\""));
    }

    [Test]
    public void By_default_a_bounded_number_of_iterations_is_traced_each_second()
    {
        var time = new FakeTimeProvider();
        var sampler = new IterationSampler(time);
        int Sampled(int roots) =>
            Enumerable.Range(0, roots).Count(_ => sampler.ShouldSample(default).Decision == SamplingDecision.RecordAndSample);

        Assert.That(Sampled(1000), Is.EqualTo(IterationSampler.PerSecond));
        time.Advance(TimeSpan.FromSeconds(1));
        Assert.That(Sampled(7), Is.EqualTo(7));
    }

    private static OtlpSettings Settings(string variables) => new(variables.Split(' ', StringSplitOptions.RemoveEmptyEntries)
        .Select(pair => pair.Split('=')).ToDictionary(pair => pair[0], pair => pair[1]).GetValueOrDefault);
}
