namespace Swarm.Core.Blackboard;

/// <summary>An iteration cannot go on because the run is ending, as when no partner will come. By itself, that is no failure.</summary>
internal sealed class RunEndingException(string message, MissedPartner? miss = null) : OperationCanceledException(message)
{
    /// <summary>The wait that ended it, if it waited for partners.</summary>
    public MissedPartner? Miss { get; } = miss;
}
