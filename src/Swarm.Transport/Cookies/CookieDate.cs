using System.Globalization;
using System.Text.RegularExpressions;

namespace Swarm.Transport.Cookies;

/// <summary>The date of an <c>Expires</c> attribute, by section 5.1.1 of RFC 6265: its parts in any order, and always in UTC.</summary>
internal static partial class CookieDate
{
    private const string Format = "yyyy-M-d H:m:s";
    private static readonly string[] Months = CultureInfo.InvariantCulture.DateTimeFormat.AbbreviatedMonthNames[..12];

    /// <summary>Null if a part is missing, or there is no such day.</summary>
    public static DateTimeOffset? Read(string text)
    {
        string? time = null;
        int? day = null, month = null, year = null;
        foreach (var token in Token().Matches(text).Select(match => match.Value))
        {
            var digits = string.Concat(token.TakeWhile(char.IsAsciiDigit));
            if (time is null && Time().Match(token) is { Success: true } clock)
            {
                time = clock.Value;
            }
            else if (day is null && digits.Length is 1 or 2)
            {
                day = int.Parse(digits, CultureInfo.InvariantCulture);
            }
            else if (month is null && MonthOf(token) is > 0 and var number)
            {
                month = number;
            }
            else if (year is null && digits.Length is >= 2 and <= 4)
            {
                year = int.Parse(digits, CultureInfo.InvariantCulture);
            }
        }

        var whole = FormattableString.Invariant($"{year + (year < 70 ? 2000 : year < 100 ? 1900 : 0):0000}-{month}-{day} {time}");
        return DateTimeOffset.TryParseExact(whole, Format, CultureInfo.InvariantCulture, DateTimeStyles.AssumeUniversal, out var date)
            ? date
            : null;
    }

    private static int MonthOf(string token) =>
        Array.FindIndex(Months, month => token.StartsWith(month, StringComparison.OrdinalIgnoreCase)) + 1;

    [GeneratedRegex("[0-9A-Za-z:]+")]
    private static partial Regex Token();

    [GeneratedRegex("^[0-9]{1,2}:[0-9]{1,2}:[0-9]{1,2}(?![0-9])")]
    private static partial Regex Time();
}
