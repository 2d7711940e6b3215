using System.Diagnostics;
using OpenTelemetry;
using Swarm.Agent.Redaction;

namespace Swarm.Agent.Telemetry;

/// <summary>Hides a run's secrets in spans, where a server's error may have echoed them.</summary>
internal sealed class SpanRedactor(Secrets secrets) : BaseProcessor<Activity>
{
    public override void OnEnd(Activity data)
    {
        if (!data.Recorded)
        {
            return;
        }

        data.DisplayName = secrets.Redact(data.DisplayName);
        if (data.StatusDescription is { } description)
        {
            data.SetStatus(data.Status, secrets.Redact(description));
        }

        foreach (var (key, value) in data.Tags.ToList())
        {
            data.SetTag(key, secrets.Redact(value ?? ""));
        }
    }
}
