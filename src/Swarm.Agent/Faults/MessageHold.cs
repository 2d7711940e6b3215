using System.Text.RegularExpressions;

namespace Swarm.Agent.Faults;

/// <summary>An order of two events, which unlike a delay means the same at any speed.</summary>
/// <param name="Held">The message that waits.</param>
/// <param name="Until">What it waits for: a request that is sent, a reply or push that arrives, or a drop.</param>
internal sealed partial record MessageHold(BotEvent Held, BotEvent Until)
{
    /// <exception cref="FormatException">The text is no hold.</exception>
    public static MessageHold Parse(string text) => Separator().Matches(text)
        .Select(until => (Held: BotEvent.TryParse(text[..until.Index]), Until: BotEvent.TryParse(text[(until.Index + until.Length)..])))
        .Select(both => both is ({ Message: not null } held, { } until) && held != until ? new MessageHold(held, until) : null)
        .FirstOrDefault(hold => hold is not null)
        ?? throw new FormatException(
            $"\"{text}\" is not a hold. Write it like \"guest:request:game.Group/Subscribe until host:reply:game.Group/Invite\", "
            + "with request, reply or push, or end it with \"until guest:drop\".");

    public override string ToString() => $"{Held} until {Until}";

    [GeneratedRegex(" until ")]
    private static partial Regex Separator();
}
