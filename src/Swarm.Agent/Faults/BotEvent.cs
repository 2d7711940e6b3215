using System.Globalization;
using System.Text.RegularExpressions;
using Swarm.Abstractions;

namespace Swarm.Agent.Faults;

/// <summary>
/// A message of a bot, written like <c>guest:request:game.GroupService/Subscribe#2</c> with <c>#1</c> left out, or without a message the
/// bot's first drop, written <c>guest:drop</c>.
/// </summary>
internal sealed partial record BotEvent(string Bot, NetworkMessage? Message)
{
    public static BotEvent? TryParse(string text)
    {
        var parts = Pattern().Match(text.Trim());
        if (!parts.Groups["kind"].Success)
        {
            return parts.Success ? new BotEvent(parts.Groups["bot"].Value, Message: null) : null;
        }

        var ordinal = parts.Groups["number"] is { Success: true } number ? int.Parse(number.Value, CultureInfo.InvariantCulture) - 1 : 0;
        var kind = Enum.Parse<MessageKind>(parts.Groups["kind"].Value, ignoreCase: true);
        return new BotEvent(parts.Groups["bot"].Value, new NetworkMessage(kind, parts.Groups["name"].Value, ordinal));
    }

    /// <summary>Tells <paramref name="hear"/> of each of the bot's events, from any thread.</summary>
    public static void Listen(BotContext bot, Action<BotEvent> hear)
    {
        var network = bot.GetOrCreateNetwork();
        network.Entering += message => hear(new BotEvent(bot.Name, message));
        network.Dropping += () => hear(new BotEvent(bot.Name, Message: null));
    }

    public override string ToString() => Message is not var (kind, name, ordinal) ? $"{Bot}:drop"
        : $"{Bot}:{kind.ToString().ToLowerInvariant()}:{name}{(ordinal == 0 ? "" : FormattableString.Invariant($"#{ordinal + 1}"))}";

    [GeneratedRegex("^(?<bot>.+?):((?<kind>request|reply|push):(?<name>.+?)(#(?<number>[1-9][0-9]{0,8}))?|drop)$")]
    private static partial Regex Pattern();
}
