using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Results;

namespace Swarm.Agent.Verbs.Repro;

/// <summary>Spares the tries that shrink a failure from sitting out dozens of full timeouts. No stored case has them.</summary>
internal static class ShortWaits
{
    private const double ShortestMs = 500;

    /// <summary>The slowest call or wait of those that all ended well, going by one of their figures.</summary>
    public static double SlowestMs(RunResult result, Func<OperationResult, double?> figure) =>
        result.Operations.Where(operation => operation is { Kind: OperationKind.Wait or OperationKind.Call, Errors: 0 }).Max(figure) ?? 0;

    /// <summary>If a wait timed out in <paramref name="failed"/>, makes waits give up after three times the slowest.</summary>
    public static RunRequest Of(RunRequest request, RunResult failed, double slowestMs)
    {
        var timedOut = failed.Operations.Where(operation => operation is { Kind: OperationKind.Wait, Errors: > 0 })
            .Max(operation => operation.MaxMs);
        var patience = Math.Ceiling(Math.Max(ShortestMs, 3 * slowestMs));
        return patience < timedOut
            ? request with { Settings = request.Settings.With(TransportSettings.WaitTimeout, FormattableString.Invariant($"{patience}ms")) }
            : request;
    }
}
