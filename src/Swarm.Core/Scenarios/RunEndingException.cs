namespace Swarm.Core.Scenarios;

/// <summary>An iteration cannot go on because the run is ending, as when no partner will come. It is cancelled, not failed.</summary>
internal sealed class RunEndingException(string message) : OperationCanceledException(message);
