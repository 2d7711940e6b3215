using System.Globalization;
using System.Text.RegularExpressions;

namespace Swarm.Core.Blackboard;

/// <summary>Dates with the day first, such as <c>31.01.2030</c>, or the month, such as <c>1/31/2030</c>. A time may follow.</summary>
internal sealed partial class DateNotation(bool hasTime) : Notation
{
    public override string Doubt => "which may have its day or its month first";

    protected override (string? First, string? Second) ReadBothWays(string text)
    {
        if (Date().Match(text) is not { Success: true, Groups: var parts })
        {
            return (null, null);
        }

        var (one, two, three, time) = (parts[1].Value, parts[2].Value, parts[3].Value, parts[4].Value);
        return one.Length == 4
            ? (Plain(one, two, three, time), Plain(one, two, three, time))
            : (Plain(three, two, one, time), Plain(three, one, two, time));
    }

    [GeneratedRegex(@"^([0-9]{1,4})[-./]([0-9]{1,2})[-./]([0-9]{1,4})(?:,?[ T](.+))?$")]
    private static partial Regex Date();

    private string? Plain(string year, string month, string day, string time)
    {
        var date = $"{year}-{month.PadLeft(2, '0')}-{day.PadLeft(2, '0')}";
        if (!DateOnly.TryParseExact(date, "yyyy-MM-dd", CultureInfo.InvariantCulture, DateTimeStyles.None, out _))
        {
            return null;
        }

        string[] clocks = ["H:mm", "H:mm:ss", "h:mm tt", "h:mm:ss tt"];
        return time.Length == 0 ? date
            : !TimeOnly.TryParseExact(time, clocks, CultureInfo.InvariantCulture, DateTimeStyles.None, out var clock) ? $"{date}T{time}"
            : !hasTime && clock == TimeOnly.MinValue ? date
            : string.Create(CultureInfo.InvariantCulture, $"{date}T{clock:HH:mm:ss}");
    }
}
