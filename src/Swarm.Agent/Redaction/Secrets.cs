using Swarm.Abstractions;

namespace Swarm.Agent.Redaction;

/// <summary>The values of one run that must reach neither the console nor any result.</summary>
internal sealed class Secrets
{
    public const string Mask = SecretText.Mask;

    public static readonly Secrets None = new([]);

    private readonly string[] _forms;

    public Secrets(IEnumerable<string> values) =>
        _forms = [.. values.Where(value => !string.IsNullOrWhiteSpace(value)).SelectMany(FormsOf).Distinct()];

    /// <summary>What the run's bots have sent and received, beside the values of its settings.</summary>
    public LearnedSecrets Learned { get; } = new();

    /// <summary>These secrets and some more.</summary>
    public Secrets With(IEnumerable<string> more) => new([.. _forms, .. more]);

    /// <summary>Hides every known value, whole or cut short and however it is encoded, and the value of every secret name.</summary>
    public string Redact(string text) => SecretText.Hide(text, (layer, found) =>
    {
        Learned.Find(layer, found);
        Array.ForEach(_forms, form => SecretText.FindValue(layer, form, found));
    });

    private static string[] FormsOf(string value) => [value, Uri.UnescapeDataString(value), value.Replace(' ', '+')];
}
