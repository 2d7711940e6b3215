namespace Swarm.Abstractions;

/// <summary>What holds for every call, whoever makes it. A transport registers it, so that a library's calls follow its options.</summary>
public interface ICallRules
{
    /// <summary>How long a call with no deadline of its own may take.</summary>
    TimeSpan Timeout { get; }

    /// <summary>The error that a successful reply holds, or null. Called on the bot's scheduler.</summary>
    Ending? ErrorIn(object reply, Operation call, BotWire bot);
}
