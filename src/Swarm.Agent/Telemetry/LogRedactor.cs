using OpenTelemetry;
using OpenTelemetry.Logs;
using Swarm.Agent.Redaction;

namespace Swarm.Agent.Telemetry;

/// <summary>Hides a run's secrets in log records.</summary>
internal sealed class LogRedactor(Secrets secrets) : BaseProcessor<LogRecord>
{
    public override void OnEnd(LogRecord data)
    {
        // The exporter would write an exception's text itself, so it goes as the attributes that the exporter would have made.
        KeyValuePair<string, object?>[] thrown = data.Exception is not { } error ? [] :
        [
            new("exception.type", error.GetType().Name),
            new("exception.message", error.Message),
            new("exception.stacktrace", error.ToString()),
        ];
        data.Exception = null;
        data.Attributes = [.. (data.Attributes ?? []).Concat(thrown).Select(pair => KeyValuePair.Create(pair.Key, Redact(pair.Value)))];
        data.Body = (string?)Redact(data.Body);
        data.FormattedMessage = (string?)Redact(data.FormattedMessage);
    }

    private object? Redact(object? value) => value is null or ValueType ? value : secrets.Redact(value.ToString() ?? "");
}
