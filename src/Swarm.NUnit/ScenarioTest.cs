using NUnit.Framework;
using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Agent.Storage;
using Swarm.Agent.Stories;
using Swarm.Agent.Verbs;
using Swarm.Results;

namespace Swarm.NUnit;

/// <summary>One <c>run</c> as the body of the current test.</summary>
internal static class ScenarioTest
{
    private const int MessageWidth = 120;

    public static void Run(AppDefinition app, string scenario, string[] args)
    {
        // Taken now: on a scenario's threads, the current context is that of a step.
        var terminal = new Terminal(TestContext.Out, TestContext.Out);
        var invocation = new CommandRunner(app, terminal, VariableReader.OfProcess())
            .Read(new RunVerb(), [scenario, .. args], TestContext.CurrentContext.CancellationToken);
        try
        {
            Judge(Execute(invocation, scenario), keepsFolder: invocation.Flags.Has(GeneralSettings.Out));
        }
        catch (UsageException refused)
        {
            Assert.Fail(string.Join('\n', refused.Problems.SelectMany(problem => PlainText.Wrap(problem, int.MaxValue))));
        }
    }

    private static ExplainedResult Execute(Invocation invocation, string scenario)
    {
        // A variable is the same for every test, so here it names the parent of their folders.
        var parent = invocation.Variables.Get(GeneralSettings.Out)
            ?? Path.Combine(TestContext.CurrentContext.WorkDirectory, ResultFolder.DefaultParent);
        invocation = invocation with { Variables = invocation.Variables.With(GeneralSettings.Out, ResultFolder.NewPath(parent, scenario)) };
        var strict = SettingValues.Empty.With(StoriesFeature.Strict, "true");
        var run = Planner.Plan(invocation).With(request => request with { Settings = strict.Under(request.Settings) });
        using var session = BackendSession.Open(invocation, run);
        return session.Execute(run, new ExecutionOptions());
    }

    private static void Judge(ExplainedResult outcome, bool keepsFolder)
    {
        if (outcome.Result.Verdict == Verdict.Passed)
        {
            if (!keepsFolder)
            {
                Directory.Delete(outcome.Folder!, recursive: true);
            }

            return;
        }

        foreach (var file in Directory.EnumerateFiles(outcome.Folder!))
        {
            TestContext.AddTestAttachment(file);
        }

        IEnumerable<Line> message =
        [
            .. ResultSummary.VerdictOf(outcome.Result, MessageWidth),
            .. FailureLines.Of(outcome, MessageWidth),
            .. outcome.Footnotes.Select(note => new Line(note)),
        ];
        Assert.Fail(string.Join('\n', message.Select(line => SafeText.Escape(line.Text))));
    }
}
