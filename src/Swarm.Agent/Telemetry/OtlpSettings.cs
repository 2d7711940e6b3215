using System.Globalization;
using Swarm.Agent.Configuration;
using Swarm.Agent.Redaction;

namespace Swarm.Agent.Telemetry;

/// <summary>Which signals the standard <c>OTEL_</c> variables ask for. The SDK reads all the rest itself.</summary>
/// <param name="read">Gives a variable's value, or null.</param>
internal sealed class OtlpSettings(Func<string, string?> read)
{
    private const string Prefix = "OTEL_EXPORTER_OTLP_";
    private const int DefaultLastWaitMs = 3000;

    private static readonly string[] Signals = ["TRACES", "METRICS", "LOGS"];

    public static OtlpSettings OfProcess { get; } = new(Environment.GetEnvironmentVariable);

    public bool Traces => Wants("TRACES");

    public bool Metrics => Wants("METRICS");

    public bool Logs => Wants("LOGS");

    public bool Any => Signals.Any(Wants);

    /// <summary>How long the run's end waits for the collector.</summary>
    public int LastWaitMs => Milliseconds(ValueOf(Prefix + "TIMEOUT")) ?? DefaultLastWaitMs;

    public bool IsSet(string variable) => ValueOf(variable) is not null;

    /// <summary>The SDK takes a value that it cannot read for its default, and so would send to the wrong place without a word.</summary>
    public void Check(Problems problems)
    {
        foreach (var prefix in Any ? Signals.Where(Wants).Select(signal => $"{Prefix}{signal}_").Prepend(Prefix) : [])
        {
            if (ValueOf(prefix + "ENDPOINT") is { } endpoint
                && !(Uri.TryCreate(endpoint, UriKind.Absolute, out var url) && url.Scheme is "http" or "https"))
            {
                problems.Add(
                    $"{prefix}ENDPOINT \"{UrlSecrets.Hide(endpoint)}\" is not an http or https URL. Write it like http://localhost:4317.");
            }

            if (ValueOf(prefix + "PROTOCOL") is { } protocol and not ("grpc" or "http/protobuf"))
            {
                problems.Add($"{prefix}PROTOCOL \"{protocol}\" is not supported. Write grpc or http/protobuf.");
            }

            if (ValueOf(prefix + "TIMEOUT") is { } timeout && Milliseconds(timeout) is null)
            {
                problems.Add($"{prefix}TIMEOUT \"{timeout}\" is not a number of milliseconds above 0. Write it like 10000.");
            }
        }
    }

    private static int? Milliseconds(string? text) =>
        int.TryParse(text, NumberStyles.None, CultureInfo.InvariantCulture, out var value) && value > 0 ? value : null;

    private bool Wants(string signal) => !"true".Equals(ValueOf("OTEL_SDK_DISABLED"), StringComparison.OrdinalIgnoreCase)
        && (ValueOf($"OTEL_{signal}_EXPORTER") is { } exporters
            ? exporters.Split(',', StringSplitOptions.TrimEntries).Contains("otlp", StringComparer.OrdinalIgnoreCase)
            : IsSet($"{Prefix}ENDPOINT") || IsSet($"{Prefix}{signal}_ENDPOINT"));

    private string? ValueOf(string variable) => read(variable)?.Trim() is { Length: > 0 } value ? value : null;
}
