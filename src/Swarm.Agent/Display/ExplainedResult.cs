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
}
