using System.Globalization;
using System.Text.RegularExpressions;
using Swarm.Abstractions;

namespace Swarm.Agent.Faults;

/// <summary>A delay of one message, written like <c>guest:request:game.GroupService/Subscribe#2=12ms</c>. <c>#1</c> is left out.</summary>
internal sealed partial record MessageDelay(string Bot, NetworkMessage Message, TimeSpan Time)
{
    /// <exception cref="FormatException">The text is no delay.</exception>
    public static MessageDelay Parse(string text)
    {
        var parts = Pattern().Match(text.Trim());
        if (!parts.Success)
        {
            throw new FormatException(
                $"\"{text}\" is not a delay. Write it like guest:request:game.GroupService/Subscribe=12ms, with request, reply or push.");
        }

        var ordinal = parts.Groups["number"] is { Success: true } number ? int.Parse(number.Value, CultureInfo.InvariantCulture) - 1 : 0;
        var message =
            new NetworkMessage(Enum.Parse<MessageKind>(parts.Groups["kind"].Value, ignoreCase: true), parts.Groups["name"].Value, ordinal);
        return new MessageDelay(parts.Groups["bot"].Value, message, FaultSettings.ParseDelay(parts.Groups["time"].Value));
    }

    public override string ToString()
    {
        var number = Message.Ordinal == 0 ? "" : string.Create(CultureInfo.InvariantCulture, $"#{Message.Ordinal + 1}");
        return string.Create(
            CultureInfo.InvariantCulture,
            $"{Bot}:{Message.Kind.ToString().ToLowerInvariant()}:{Message.Name}{number}={Time.TotalMilliseconds:0.###}ms");
    }

    [GeneratedRegex("^(?<bot>.+?):(?<kind>request|reply|push):(?<name>.+?)(#(?<number>[1-9][0-9]{0,8}))?=(?<time>[^=]+)$")]
    private static partial Regex Pattern();
}
