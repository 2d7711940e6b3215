using System.Globalization;

namespace Swarm.Results;

/// <summary>Writes numbers for people, the same in every locale.</summary>
public static class Figures
{
    /// <summary>What stands for a figure that there is none of.</summary>
    public const string None = "-";

    /// <summary>Such as <c>1,200</c>.</summary>
    public static string Count(long count) => count.ToString("#,0", CultureInfo.InvariantCulture);

    /// <summary>Such as <c>1 bot</c> or <c>1,200 bots</c>.</summary>
    public static string Count(long count, string noun) => $"{Count(count)} {noun}{(count == 1 ? "" : "s")}";

    /// <summary>About three significant digits, and every digit before the point.</summary>
    public static string Number(double? value) => value?.ToString(
        Math.Abs(value.Value) switch { 0 => "0", < 0.1 => "0.000", < 10 => "0.00", < 100 => "0.0", _ => "#,0" },
        CultureInfo.InvariantCulture) ?? None;

    /// <summary>A gauge's level: a whole number as it is, and a fraction with three significant digits however small.</summary>
    public static string Level(double? value) => value switch
    {
        { } whole when double.IsInteger(whole) => whole.ToString("#,0", CultureInfo.InvariantCulture),
        > -1 and < 1 => value.Value.ToString("G3", CultureInfo.InvariantCulture),
        _ => Number(value),
    };

    /// <summary>A gauge's level in its unit: <c>B</c>, <c>B/s</c>, <c>%</c>, <c>/s</c> or none.</summary>
    public static string InUnit(double? value, string? unit) => (value, unit) switch
    {
        ({ } bytes, "B" or "B/s") => Bytes(bytes) + unit[1..],
        (not null, "%" or "/s") => Number(value) + unit,
        _ => Level(value),
    };

    /// <summary>A time with three significant digits, in the unit that suits it.</summary>
    public static string Milliseconds(double? value) => value switch
    {
        null => None,
        < 1 => string.Create(CultureInfo.InvariantCulture, $"{value:0.###} ms"),
        < 10 => string.Create(CultureInfo.InvariantCulture, $"{value:0.##} ms"),
        < 100 => string.Create(CultureInfo.InvariantCulture, $"{value:0.#} ms"),
        < 10_000 => string.Create(CultureInfo.InvariantCulture, $"{value:#,0} ms"),
        _ => string.Create(CultureInfo.InvariantCulture, $"{value / 1000:#,0.#} s"),
    };

    /// <summary>As it would follow <c>--rate</c>.</summary>
    internal static string Rate(double perSecond) => perSecond.ToString("0.#####", CultureInfo.InvariantCulture) + "/s";

    /// <summary>A share from 0 to 1, in whole percent.</summary>
    internal static string Percent(double share) => (share * 100).ToString("0", CultureInfo.InvariantCulture) + "%";

    /// <summary>In B, kB, MB or GB.</summary>
    public static string Bytes(double bytes) => bytes switch
    {
        < 1e3 => Count((long)bytes) + " B",
        < 1e6 => Number(bytes / 1e3) + " kB",
        < 1e9 => Number(bytes / 1e6) + " MB",
        _ => Number(bytes / 1e9) + " GB",
    };

    /// <summary>As it would follow <c>--duration</c>, such as <c>1m30s</c>.</summary>
    public static string Duration(TimeSpan time)
    {
        if (time > TimeSpan.Zero && time.TotalSeconds < 1)
        {
            return Part(time.TotalMilliseconds, "ms");
        }

        var text = Part(Math.Floor(time.TotalHours), "h") + Part(time.Minutes, "m") + Part(time.TotalSeconds % 60, "s");
        return text.Length > 0 ? text : "0s";
    }

    /// <summary>A measured time, to a tenth of a second or, past a minute, to the second.</summary>
    public static string Seconds(double seconds) =>
        Duration(TimeSpan.FromSeconds(Math.Round(Math.Clamp(seconds, 0, 1e9), seconds < 1 ? 3 : seconds < 60 ? 1 : 0)));

    private static string Part(double amount, string unit) =>
        amount == 0 ? "" : amount.ToString("0.###", CultureInfo.InvariantCulture) + unit;
}
