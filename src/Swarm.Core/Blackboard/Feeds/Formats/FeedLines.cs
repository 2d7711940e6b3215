using System.Text;

namespace Swarm.Core.Blackboard;

/// <summary>The lines of a feed's file, which is UTF-8 or what its byte-order mark says.</summary>
internal sealed class FeedLines : IDisposable
{
    private const int MaxLinesAboveHeader = 50;

    // Bytes that are not UTF-8 become this noncharacter. A decoder that threw instead could not say on which line they are.
    private const char Undecodable = '\uFFFF';

    private static readonly Encoding Utf8 =
        Encoding.GetEncoding("utf-8", EncoderFallback.ExceptionFallback, new DecoderReplacementFallback($"{Undecodable}"));

    private readonly string _path;
    private readonly StreamReader _reader;
    private readonly List<string> _top = [];

    public FeedLines(string path, Stream stream)
    {
        (_path, _reader) = (path, new StreamReader(stream, Utf8, detectEncodingFromByteOrderMarks: true, bufferSize: 1 << 16));
        while (_top.Count <= MaxLinesAboveHeader && Read(_top.Count + 1) is { } line)
        {
            _top.Add(line);
        }
    }

    /// <summary>The first lines, among which a header is looked for.</summary>
    public IReadOnlyList<string> Top => _top;

    /// <summary>The number of the line that <see cref="Next"/> gave last, from 1.</summary>
    public int Number { get; private set; }

    public string? Next() => ++Number <= _top.Count ? _top[Number - 1] : Read(Number);

    public void Dispose() => _reader.Dispose();

    private string? Read(int number)
    {
        // Files that were joined have a byte-order mark in the middle, and DOS tools end one with Ctrl-Z.
        var line = _reader.ReadLine()?.TrimStart('\uFEFF').TrimEnd('\u001A').TrimEnd('\0');
        return !line.AsSpan().ContainsAny(Undecodable, '\0') ? line
            : throw new FeedException(
                _path, number, "the text is not UTF-8, or has a NUL character. Save the file as \"CSV UTF-8\", or as other UTF-8 text.");
    }
}
