namespace Swarm.Abstractions;

/// <summary>What a message in a bot's network is to the bot.</summary>
public enum MessageKind : byte
{
    /// <summary>The start of a call, or a message written to a stream.</summary>
    Request,

    /// <summary>The answer to a call, or the acceptance or end of a stream.</summary>
    Reply,

    /// <summary>A message that the backend sent on a stream.</summary>
    Push,
}
