using System.Text;
using System.Text.Json;

namespace Swarm.Agent.Configuration;

/// <summary>Reads JSON that people write by hand: with comments, trailing commas and whatever byte-order mark their editor adds.</summary>
internal static class JsonFile
{
    public const int MaxCharacters = 1 << 20;

    private static readonly JsonDocumentOptions Lenient = new() { AllowTrailingCommas = true, CommentHandling = JsonCommentHandling.Skip };

    /// <exception cref="FormatException">The message reads on from the file's name.</exception>
    public static JsonElement Read(string path)
    {
        var text = ReadText(path);
        try
        {
            using var document = JsonDocument.Parse(string.IsNullOrWhiteSpace(text) ? "{}" : text, Lenient);

            // Writing it out decodes every string, which is where half of a surrogate pair is found.
            using var check = new Utf8JsonWriter(Stream.Null);
            document.WriteTo(check);
            return document.RootElement.Clone();
        }
        catch (InvalidOperationException)
        {
            throw new FormatException("is not valid JSON: a \\u escape in it is half of a character. Write the character itself.");
        }
        catch (JsonException error)
        {
            // The reader's own message quotes the text, which may be a secret.
            throw new FormatException(FormattableString.Invariant(
                $"is not valid JSON at line {error.LineNumber + 1}, column {error.BytePositionInLine + 1}. {Advice(text, error)}"));
        }
    }

    private static string Advice(string text, JsonException error) =>
        text.Split('\n').ElementAtOrDefault((int)(error.LineNumber ?? 0)) switch
        {
            { } line when line.AsSpan().ContainsAny("“”„") => "Write straight double quotes in place of the curly ones.",
            { } line when line.Contains('\u00a0', StringComparison.Ordinal) => "The line has a no-break space. Write a plain one.",
            { } line when line.Contains('\\', StringComparison.Ordinal) => "Check the quotes and commas, and write each backslash twice.",
            _ => "Look there for a missing comma or bracket, or for text that is not in double quotes.",
        };

    private static string ReadText(string path)
    {
        try
        {
            using var reader =
                new StreamReader(path, new UTF8Encoding(false, throwOnInvalidBytes: true), detectEncodingFromByteOrderMarks: true);
            var text = new StringBuilder();
            var buffer = new char[4096];
            for (int read; text.Length <= MaxCharacters && (read = reader.Read(buffer)) > 0;)
            {
                text.Append(buffer, 0, read);
            }

            return text.Length > MaxCharacters ? throw new FormatException("is larger than the limit of 1 MiB.")
                : text.ToString() is var all && all.Contains('\0', StringComparison.Ordinal) ? throw new DecoderFallbackException()
                : all.Replace("\r\n", "\n", StringComparison.Ordinal).Replace('\r', '\n');
        }
        catch (DecoderFallbackException)
        {
            throw new FormatException("is not UTF-8 text. Save it as UTF-8.");
        }
        catch (Exception error) when (error is FileNotFoundException or DirectoryNotFoundException)
        {
            throw new FormatException("does not exist. Check the path.");
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            throw new FormatException(Directory.Exists(path) ? "is a folder. Name the file in it." : $"cannot be read: {error.Message}");
        }
    }
}
