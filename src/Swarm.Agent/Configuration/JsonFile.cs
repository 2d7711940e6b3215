using System.Text;
using System.Text.Json;

namespace Swarm.Agent.Configuration;

/// <summary>Reads JSON that people write by hand: with comments, trailing commas and whatever byte-order mark their editor adds.</summary>
internal static class JsonFile
{
    public const int MaxCharacters = 1 << 20;

    private static readonly UTF8Encoding StrictUtf8 = new(encoderShouldEmitUTF8Identifier: true, throwOnInvalidBytes: true);
    private static readonly JsonDocumentOptions Lenient = new() { AllowTrailingCommas = true, CommentHandling = JsonCommentHandling.Skip };

    /// <exception cref="FormatException">The message reads on from the file's name.</exception>
    public static JsonElement Read(string path)
    {
        var text = ReadText(path);
        if (string.IsNullOrWhiteSpace(text))
        {
            // It is what a failed template or download leaves, and would pass as a file with no thresholds.
            throw new FormatException("is empty. Restore it, or write {} in it if it is to set nothing.");
        }

        try
        {
            using var document = JsonDocument.Parse(text, Lenient);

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
        text.ReplaceLineEndings("\n").Split('\n').ElementAtOrDefault((int)(error.LineNumber ?? 0)) switch
        {
            { } line when line.Contains('\0', StringComparison.Ordinal) => "The text is not UTF-8. Save it as UTF-8.",
            { } line when line.AsSpan().ContainsAny("“”„") => "Write straight double quotes in place of the curly ones.",
            { } line when line.Contains('\u00a0', StringComparison.Ordinal) => "The line has a no-break space. Write a plain one.",
            { } line when line.Contains('\\', StringComparison.Ordinal) => "Check the quotes and commas, and write each backslash twice.",
            _ => "Look there for a missing comma or bracket, or for text that is not in double quotes.",
        };

    private static string ReadText(string path)
    {
        try
        {
            // The bound is on what is read, since a pipe or a device has no length.
            using var reader = new StreamReader(path, StrictUtf8);
            var text = new char[MaxCharacters + 1];
            var length = reader.ReadBlock(text);
            return length <= MaxCharacters ? new string(text, 0, length) : throw new FormatException("is larger than the limit of 1 MiB.");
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
