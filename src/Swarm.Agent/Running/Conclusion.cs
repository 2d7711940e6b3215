using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Storage;
using Swarm.Results;

namespace Swarm.Agent.Running;

/// <summary>What follows a run's load: its result is completed, stored, handed to the outputs and explained.</summary>
internal static class Conclusion
{
    public static ExplainedResult Of(ActiveRun run, RunResult result, RunOutputs outputs)
    {
        var app = run.Invocation.App;
        result = result with { Label = run.Request.Settings.Get(GeneralSettings.Label) };
        if (run.Invocation.Terminal.TakeLossWarning() is { } loss)
        {
            result = result with { Warnings = [.. result.Warnings, loss] };
        }

        List<string> footnotes = [];
        if (run.Folder is { } folder)
        {
            result = Store(AgentCommand.WithRepros(app, folder, result), folder, footnotes);
        }

        outputs.End(result);
        var features = app.All<ISummaryFeature>().ToList();
        var explanations =
            from failure in result.Failures
            from feature in features
            from line in feature.Explain(run, failure)
            select (failure.Id, Line: line);
        footnotes.AddRange(features.SelectMany(feature => feature.Footnotes(run)));
        return new ExplainedResult(result, run.Folder, explanations.ToLookup(one => one.Id, one => one.Line), footnotes);
    }

    // A script that is told of a pass goes on to read the result, so a run without one is invalid.
    private static RunResult Store(RunResult result, string folder, List<string> footnotes)
    {
        if (ResultFolder.TryWriteJson(Path.Combine(folder, StoredResult.FileName), result) is not { } problem)
        {
            footnotes.Add($"Results: {ResultFolder.Show(folder)}");
            return result;
        }

        var reason = $"{problem} The run itself had the verdict {ResultWords.Of(result.Verdict)}; keep this output.";
        var verdict = result.Verdict == Verdict.Interrupted ? Verdict.Interrupted : Verdict.Invalid;
        return result with { Verdict = verdict, Reasons = [reason, .. result.Reasons] };
    }
}
