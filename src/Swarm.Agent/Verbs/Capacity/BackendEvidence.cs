using Swarm.Results;

namespace Swarm.Agent.Verbs.Capacity;

/// <summary>What one step's result shows of the backend itself, as opposed to the scenario around it.</summary>
internal sealed class BackendEvidence(RunResult result)
{
    private readonly List<OperationResult> _operations =
    [
        .. result.Operations.Concat(result.Warmup?.Operations ?? [])
            .Where(operation =>
                operation.Kind is not (OperationKind.Iteration or OperationKind.Scope or OperationKind.Custom or OperationKind.Tick)),
    ];

    /// <summary>Whether any bot spoke to it. A wait alone may be for another instance.</summary>
    public bool WasReached => _operations.Exists(operation => operation.Kind != OperationKind.Wait);

    public bool HasErrors => _operations.Exists(operation => operation.Errors > 0);

    /// <summary>The mean time of its calls and of the waits for its pushes; null if none was timed.</summary>
    public double? MeanMs => Answers.Sum(operation => operation.Count) is > 0 and var count
        ? Answers.Sum(operation => operation.MeanMs * operation.Count) / count
        : null;

    private IEnumerable<OperationResult> Answers => result.Operations
        .Where(operation => operation is { Kind: OperationKind.Call or OperationKind.Wait or OperationKind.Send, MeanMs: not null });

    /// <summary>Whether a call or a wait failed, rather than the scenario's own code.</summary>
    public bool Caused(FailureGroup failure) => failure.Step == FailureStep.Call
        || _operations.Exists(operation => operation.Errors > 0 && failure.Operations.Contains(operation.Name));

    /// <summary>Whether a limit on an iteration's time would have broken even if the backend had answered everything at once.</summary>
    public bool IsBlamelessFor(ThresholdResult threshold)
    {
        var iterations = result.Operations.FirstOrDefault(row => row.Kind == OperationKind.Iteration && row.Name == threshold.Subject);
        if (iterations is not { Count: > 0 })
        {
            return false;
        }

        var mostMs = _operations.Sum(operation => Math.Ceiling((double)operation.Count / iterations.Count) * (operation.MaxMs ?? 0));
        return threshold.Observed - mostMs > threshold.Limit;
    }
}
