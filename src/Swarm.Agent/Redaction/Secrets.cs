using System.Text.Json;
using Swarm.Abstractions;

namespace Swarm.Agent.Redaction;

/// <summary>The values of one run that must reach neither the console nor any result.</summary>
internal sealed class Secrets
{
    public const string Mask = SecretText.Mask;

    public static readonly Secrets None = new([]);

    private readonly string[] _values;
    private readonly string[] _forms;

    public Secrets(IEnumerable<string> values)
    {
        _values = [.. values];
        var forms = _values.Where(value => !string.IsNullOrWhiteSpace(value)).SelectMany(FormsOf).Distinct();

        // Longest first, so that a secret which contains another is hidden whole.
        _forms = [.. forms.OrderByDescending(form => form.Length)];
    }

    /// <summary>These secrets and some more.</summary>
    public Secrets With(IEnumerable<string> more) => new([.. _values, .. more]);

    /// <summary>Hides every secret in the text, as typed and as a URL or JSON would carry it, whole or cut short.</summary>
    public string Redact(string text)
    {
        foreach (var form in _forms)
        {
            text = SecretText.Hide(text, form);
        }

        return text;
    }

    private static string[] FormsOf(string value) =>
        [value, Uri.EscapeDataString(value), Uri.UnescapeDataString(value), JsonEncodedText.Encode(value).Value];
}
