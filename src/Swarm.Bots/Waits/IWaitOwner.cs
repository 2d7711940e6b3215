using Swarm.Abstractions;

namespace Swarm.Bots.Waits;

/// <summary>What a wait needs of the bot that waits.</summary>
internal interface IWaitOwner
{
    BotContext Context { get; }

    TimeSpan WaitTimeout { get; }

    /// <summary>What waits throw when they are interrupted by <see cref="Interruption.IterationFailed"/>.</summary>
    Exception? Failure { get; }

    ExpectedSilence Silence { get; }

    /// <summary>The waits on state of all bots of the instance.</summary>
    WaitList<StateWait> StateWaits { get; }

    string Format(object? message);

    /// <summary>What to throw at code that uses the bot after its end.</summary>
    Exception Ended();
}
