using System.Diagnostics;
using Microsoft.Extensions.Logging;
using OpenTelemetry;
using OpenTelemetry.Logs;
using Swarm.Agent.Redaction;
using Swarm.Agent.Telemetry;

namespace Swarm.Agent.Tests.Telemetry;

public sealed class RedactorTests
{
    private static readonly Secrets Secrets = new(["hunter2"]);

    [Test]
    public void A_secret_leaves_in_no_part_of_a_span()
    {
        using var span = new Activity("GET /hunter2") { ActivityTraceFlags = ActivityTraceFlags.Recorded };
        span.SetTag("url.full", "http://a/?key=hunter2").SetStatus(ActivityStatusCode.Error, "bad hunter2");

        new SpanRedactor(Secrets).OnEnd(span);

        Assert.That(
            (span.DisplayName, span.GetTagItem("url.full"), span.StatusDescription),
            Is.EqualTo(("GET /***", (object)"http://a/?key=***", "bad ***")));
    }

    [Test]
    public void A_secret_leaves_in_no_part_of_a_log_record()
    {
        var exported = new Capture();
        using var logs = LoggerFactory.Create(logging => logging.AddOpenTelemetry(options =>
            options.AddProcessor(new LogRedactor(Secrets)).AddProcessor(exported).IncludeFormattedMessage = true));

        logs.CreateLogger("Play").LogError(new InvalidOperationException("no hunter2"), "Tried {Key}", "hunter2");

        Assert.That(exported.Text, Does.Not.Contain("hunter2").And.Contain("Tried ***").And.Contain("no ***"));
    }

    private sealed class Capture : BaseProcessor<LogRecord>
    {
        public string Text { get; private set; }

        public override void OnEnd(LogRecord data) =>
            Text = $"{data.FormattedMessage} {data.Body} {data.Exception} {string.Concat(data.Attributes)}";
    }
}
