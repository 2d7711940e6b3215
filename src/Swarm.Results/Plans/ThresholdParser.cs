using System.Text.RegularExpressions;

namespace Swarm.Results;

/// <summary>Reads <c>NAME FIGURE COMPARISON LIMIT [per WINDOW] [in SCENARIO] [abort]</c>.</summary>
internal static partial class ThresholdParser
{
    private const int MaxLength = 500;

    private static readonly Dictionary<string, Figure> FigureByWord = new(StringComparer.OrdinalIgnoreCase)
    {
        ["min"] = Figure.Min,
        ["mean"] = Figure.Mean,
        ["avg"] = Figure.Mean,
        ["max"] = Figure.Max,
        ["last"] = Figure.Last,
        ["errors"] = Figure.Errors,
        ["rate"] = Figure.Rate,
        ["throughput"] = Figure.Rate,
        ["count"] = Figure.Count,
        ["bytes"] = Figure.Bytes,
        ["sent"] = Figure.Sent,
        ["received"] = Figure.Received,
        ["lost"] = Figure.Lost,
        ["duplicated"] = Figure.Duplicated,
        ["reordered"] = Figure.Reordered,
        ["tickrate"] = Figure.TickRate,
        ["bandwidth"] = Figure.Bandwidth,
        ["late"] = Figure.Late,
        ["skipped"] = Figure.Skipped,
    };

    /// <exception cref="FormatException">The message quotes the threshold and names the cure.</exception>
    public static Threshold Parse(string expression)
    {
        var match = expression.Length <= MaxLength ? Pattern().Match(expression) : Match.Empty;
        if (!match.Success)
        {
            throw new FormatException(
                $"\"{expression}\" is not a threshold. Write NAME FIGURE < LIMIT, "
                + "like \"Ping p99 < 100ms\", \"Ping errors < 1%\" or \"Ping rate > 50/s per 5s\".");
        }

        try
        {
            var word = match.Groups["figure"].Value;
            var (figure, percentile) = ReadFigure(word);
            var (limit, unit) = ReadLimit(figure, match.Groups["limit"].Value, $"{match.Groups["name"].Value} {word}");
            return new Threshold
            {
                Expression = expression.Trim(),
                Subject = match.Groups["name"].Value,
                Word = word,
                Figure = figure,
                Percentile = percentile,
                Comparison = match.Groups["comparison"].Value is var comparison && comparison == "=" ? "==" : comparison,
                Limit = limit,
                Unit = unit,
                WindowSeconds = match.Groups["window"] is { Success: true } window ? ReadWindow(window.Value) : null,
                Scenario = match.Groups["scenario"] is { Success: true } scenario ? scenario.Value : null,
                Aborts = match.Groups["abort"].Success,
            };
        }
        catch (FormatException error)
        {
            throw new FormatException($"\"{expression}\": {error.Message}", error);
        }
    }

    private static (Figure Figure, double Percentile) ReadFigure(string word)
    {
        if (FigureByWord.TryGetValue(word, out var figure))
        {
            return (figure, 0);
        }

        if (word is not ['p' or 'P', >= '0' and <= '9', ..])
        {
            throw new FormatException(
                $"\"{word}\" is not a figure. Did you mean {NearestName.Find(word, [.. FigureByWord.Keys, "p50", "p99"])}? "
                + $"There are p50, p99 and the like, {string.Join(", ", FigureByWord.Keys)}.");
        }

        return Quantities.ParseNumber(word[1..]) is var percentile and > 0 and <= 100
            ? (Figure.Percentile, percentile)
            : throw new FormatException($"\"{word}\" is not a percentile. Write one above 0 and up to 100, like p99.9.");
    }

    private static (double Limit, string Unit) ReadLimit(Figure figure, string text, string limited) => figure switch
    {
        Figure.Min or Figure.Mean or Figure.Max or Figure.Last when ReadWatchedLevel(text) is { } level => level,
        Figure.Min or Figure.Mean or Figure.Max when char.IsAsciiDigit(text[^1]) && !text.Any(char.IsLetter) =>
            (Quantities.ParseNumber(text), ""),
        Figure.Percentile or Figure.Min or Figure.Mean or Figure.Max => (Quantities.ParseDuration(text).TotalMilliseconds, "ms"),
        Figure.Errors or Figure.Lost or Figure.Duplicated or Figure.Reordered or Figure.Late or Figure.Skipped =>
            ReadCountOrShare(text, limited),
        Figure.Count or Figure.Last => (Quantities.ParseNumber(text), ""),
        Figure.Rate or Figure.TickRate => (Quantities.ParseRate(text), "/s"),
        Figure.Bandwidth when !text.EndsWith("/s", StringComparison.Ordinal) =>
            throw new FormatException($"\"{text}\" is not a size a second. Write it as \"{limited} < 20kB/s\"."),
        _ => text.EndsWith("/s", StringComparison.Ordinal)
            ? (Quantities.ParseBytes(text[..^2]), "B/s")
            : (Quantities.ParseBytes(text), "B"),
    };

    private static (double Limit, string Unit)? ReadWatchedLevel(string text) => text switch
    {
        [.., '%'] => (Quantities.ParseNumber(text[..^1]), "%"),
        [.., 'B' or 'b'] => (Quantities.ParseBytes(text), "B"),
        [.., 'B' or 'b', '/', 's'] => (Quantities.ParseBytes(text[..^2]), "B/s"),
        _ => text.Contains('/', StringComparison.Ordinal) ? (Quantities.ParseRate(text), "/s") : null,
    };

    private static (double Limit, string Unit) ReadCountOrShare(string text, string limited) =>
        text[^1] == '%' ? (Quantities.ParseNumber(text[..^1]), "%")
        : Quantities.ParseNumber(text) is var count && count % 1 == 0 ? (count, "")
        : throw new FormatException($"\"{text}\" is neither a count nor a share. Write a share as \"{limited} < 1%\".");

    private static int ReadWindow(string text) => Quantities.ParseDuration(text).TotalSeconds is var seconds and >= 1 && seconds % 1 == 0
        ? (int)seconds
        : throw new FormatException($"the window \"{text}\" must be a whole number of seconds, like 5s.");

    // The name is greedy, since it may hold anything, a comparison included: GroupUpdate(u => u.Size < 3).
    [GeneratedRegex(
        @"^\s*(?<name>.*\S)\s+(?<figure>[\w.]+)\s*(?<comparison><=|>=|==|<|>|=)\s*(?<limit>[^\s<>=][^<>=]*?)"
        + @"(\s+per\s+(?<window>\S+)|\s+in\s+(?<scenario>\S+)|\s+(?<abort>abort))*\s*$",
        RegexOptions.IgnoreCase | RegexOptions.CultureInvariant | RegexOptions.ExplicitCapture)]
    private static partial Regex Pattern();
}
