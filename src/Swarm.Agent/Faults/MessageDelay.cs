using Swarm.Abstractions;

namespace Swarm.Agent.Faults;

/// <summary>A delay of one message, written like <c>guest:request:game.GroupService/Subscribe#2=12ms</c>.</summary>
internal sealed record MessageDelay(string Bot, NetworkMessage Message, TimeSpan Time)
{
    public BotEvent Event => new(Bot, Message);

    /// <exception cref="FormatException">The text is no delay.</exception>
    public static MessageDelay Parse(string text) =>
        text.LastIndexOf('=') is > 0 and var at && at < text.Length - 1 && BotEvent.TryParse(text[..at]) is { Message: { } message } delayed
            ? new MessageDelay(delayed.Bot, message, FaultSettings.ParseDelay(text[(at + 1)..]))
            : throw new FormatException(
                $"\"{text}\" is not a delay. Write it like guest:request:game.GroupService/Subscribe=12ms, with request, reply or push.");

    public override string ToString() => FormattableString.Invariant($"{Event}={Time.TotalMilliseconds:0.###}ms");
}
