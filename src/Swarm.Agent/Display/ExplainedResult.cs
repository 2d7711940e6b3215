using Swarm.Results;

namespace Swarm.Agent.Display;

/// <summary>A run that has ended.</summary>
/// <param name="Result">What <c>result.json</c> holds.</param>
/// <param name="Folder">Null if no files were kept.</param>
/// <param name="Explanations">What features had to add to each failure, by its id.</param>
/// <param name="Footnotes">What features had to add to the whole.</param>
internal sealed record ExplainedResult(
    RunResult Result, string? Folder, ILookup<string, string> Explanations, IReadOnlyList<string> Footnotes)
{
    public int ExitCode => (int)Result.Verdict;

    /// <summary>A stored result, whose failures have nothing to add but their commands.</summary>
    public static ExplainedResult OfStored(RunResult result, string folder, params IReadOnlyList<string> footnotes) => new(
        result,
        folder,
        result.Failures.Where(failure => failure.Repro is not null).ToLookup(failure => failure.Id, failure => $"Repro: {failure.Repro}"),
        footnotes);
}
