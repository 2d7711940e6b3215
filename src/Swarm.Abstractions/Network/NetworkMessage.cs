namespace Swarm.Abstractions;

/// <summary>Identifies a message of one bot, in the same way in every run of an iteration.</summary>
/// <param name="Kind">Request, reply or push.</param>
/// <param name="Name">The name of its call, or of the push.</param>
/// <param name="Ordinal">How many of this kind and name the bot had before it.</param>
internal readonly record struct NetworkMessage(MessageKind Kind, string Name, int Ordinal)
{
    public override string ToString() => $"{Kind.ToString().ToLowerInvariant()} {Name}";
}
