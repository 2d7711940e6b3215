using System.Globalization;
using System.Text.RegularExpressions;

namespace Swarm.Results;

/// <summary>
/// Reads durations, rates and sizes as users type them, the same in every locale. A <see cref="FormatException"/> quotes the value and
/// names the cure; the caller puts the flag's name in front.
/// </summary>
internal static partial class Quantities
{
    // The longest delay that a .NET timer takes is 49 days.
    public static readonly TimeSpan LongestDuration = TimeSpan.FromDays(45);

    /// <summary>Reads <c>250ms</c>, <c>1.5s</c> or <c>1m30s</c>.</summary>
    public static TimeSpan ParseDuration(string text)
    {
        var match = DurationPattern().Match(text);
        if (!match.Success)
        {
            var value = text.Trim();
            throw new FormatException(
                NumberPattern().IsMatch(value) ? $"\"{text}\" has no unit. Write {value}s or {value}m."
                : DurationPattern().IsMatch(value + "s") && char.IsAsciiDigit(value[^1])
                    ? $"\"{text}\" ends in a number with no unit. Write {value}s."
                : $"\"{text}\" is not a duration. Write it like 250ms, 1.5s, 1m30s or 2h.");
        }

        var seconds = match.Groups["number"].Captures.Zip(match.Groups["unit"].Captures)
            .Sum(part => ToNumber(part.First.Value) * SecondsIn(part.Second.Value));
        return seconds <= LongestDuration.TotalSeconds
            ? TimeSpan.FromTicks((long)Math.Round(seconds * TimeSpan.TicksPerSecond))
            : throw new FormatException($"\"{text}\" is longer than the limit of {LongestDuration.Days} days.");
    }

    /// <summary>Reads <c>0.5/s</c>, <c>90/m</c> or <c>10/h</c> as a number per second.</summary>
    public static double ParseRate(string text)
    {
        var match = RatePattern().Match(text);
        return match.Success ? ToNumber(match.Groups["number"].Value) / SecondsIn(match.Groups["unit"].Value)
            : throw new FormatException(NumberPattern().IsMatch(text)
                ? $"\"{text}\" has no unit. Write {text.Trim()}/s or {text.Trim()}/m."
                : $"\"{text}\" is not a rate. Write it like 200/s, 0.5/s or 90/m.");
    }

    /// <summary>Reads <c>512B</c>, <c>64kB</c> (thousands) or <c>16MiB</c> (powers of two) as bytes.</summary>
    public static double ParseBytes(string text)
    {
        var match = SizePattern().Match(text);
        if (!match.Success)
        {
            throw new FormatException($"\"{text}\" is not a size. Write it like 512B, 64kB or 16MiB.");
        }

        var prefix = match.Groups["prefix"];
        var power = prefix.Success ? "KMG".IndexOf(char.ToUpperInvariant(prefix.Value[0]), StringComparison.Ordinal) + 1 : 0;
        return ToNumber(match.Groups["number"].Value) * Math.Pow(match.Groups["binary"].Success ? 1024 : 1000, power);
    }

    /// <summary>Reads a number that has no sign, exponent or thousands separator.</summary>
    public static double ParseNumber(string text) => NumberPattern().IsMatch(text)
        ? ToNumber(text)
        : throw new FormatException($"\"{text}\" is not a number. Write it like 1000 or 0.5.");

    private static double ToNumber(string text) => double.Parse(text, CultureInfo.InvariantCulture);

    private static double SecondsIn(string unit) => unit.ToUpperInvariant() switch
    {
        "MS" => 1e-3,
        "S" or "SEC" => 1,
        "M" or "MIN" => 60,
        "H" => 3600,
        "D" => 86_400,
        _ => 1e-6,
    };

    private const string Number = @"(?<number>[0-9]{1,15}(\.[0-9]+)?|\.[0-9]+)";

    [GeneratedRegex($@"^\s*{Number}\s*$")]
    private static partial Regex NumberPattern();

    [GeneratedRegex(
        $@"^(\s*{Number}\s*(?<unit>us|µs|μs|ms|sec|s|min|m|h|d))+\s*$",
        RegexOptions.IgnoreCase | RegexOptions.CultureInvariant)]
    private static partial Regex DurationPattern();

    [GeneratedRegex($@"^\s*{Number}\s*/\s*(?<unit>sec|s|min|m|h)\s*$", RegexOptions.IgnoreCase | RegexOptions.CultureInvariant)]
    private static partial Regex RatePattern();

    [GeneratedRegex($@"^\s*{Number}\s*((?<prefix>[kmg])(?<binary>i)?)?b\s*$", RegexOptions.IgnoreCase | RegexOptions.CultureInvariant)]
    private static partial Regex SizePattern();
}
