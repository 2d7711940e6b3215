using NUnit.Framework;
using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Agent.Storage;
using Swarm.Agent.Stories;
using Swarm.Agent.Verbs;
using Swarm.Agent.Verbs.Explore;
using Swarm.Results;

namespace Swarm.NUnit;

/// <summary>One <c>run</c> or <c>explore</c> as the body of the current test.</summary>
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
            var outcome = Execute(InOwnFolder(invocation, scenario));
            Judge(outcome.Result.Verdict, outcome.Folder!, invocation, () => MessageOf(outcome));
        }
        catch (UsageException refused)
        {
            Fail(refused);
        }
    }

    public static void Explore(AppDefinition app, string scenario, string[] args)
    {
        using var output = new StringWriter();
        var invocation = new CommandRunner(app, new Terminal(output, output), VariableReader.OfProcess())
            .Read(new ExploreVerb(), [scenario, .. args], TestContext.CurrentContext.CancellationToken);
        var bounded = SettingValues.Empty.With(PlanSettings.Seed, "1").With(ExploreVerb.Sequences, "200")
            .With(StoriesFeature.Strict, "true");
        try
        {
            var (verdict, folder) =
                ExploreVerb.Explore(InOwnFolder(invocation with { Variables = bounded.Under(invocation.Variables) }, scenario));
            Judge(verdict, folder, invocation, output.ToString);
            TestContext.Out.Write(output.ToString());
        }
        catch (UsageException refused)
        {
            Fail(refused);
        }
    }

    private static void Fail(UsageException refused) =>
        Assert.Fail(string.Join('\n', refused.Problems.SelectMany(problem => PlainText.Wrap(problem, int.MaxValue))));

    // A variable is the same for every test, so here it names the parent of their folders.
    private static Invocation InOwnFolder(Invocation invocation, string scenario)
    {
        var parent = invocation.Variables.Get(GeneralSettings.Out)
            ?? Path.Combine(TestContext.CurrentContext.WorkDirectory, ResultFolder.DefaultParent);
        return invocation with { Variables = invocation.Variables.With(GeneralSettings.Out, ResultFolder.NewPath(parent, scenario)) };
    }

    private static ExplainedResult Execute(Invocation invocation)
    {
        var strict = SettingValues.Empty.With(StoriesFeature.Strict, "true");
        var run = Planner.Plan(invocation).With(request => request with { Settings = strict.Under(request.Settings) });
        using var session = BackendSession.Open(invocation, run);
        return session.Execute(run, new ExecutionOptions());
    }

    private static void Judge(Verdict verdict, string folder, Invocation invocation, Func<string> message)
    {
        if (verdict == Verdict.Passed)
        {
            if (!invocation.Flags.Has(GeneralSettings.Out))
            {
                Discard(folder);
            }

            return;
        }

        foreach (var file in Directory.EnumerateFiles(folder))
        {
            TestContext.AddTestAttachment(file);
        }

        Assert.Fail(message());
    }

    private static void Discard(string folder)
    {
        try
        {
            Directory.Delete(folder, recursive: true);
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            // Windows keeps a file that a virus scanner has open, which is no reason to fail a test.
            TestContext.Out.WriteLine($"\"{folder}\" was not deleted: {error.Message}");
        }
    }

    private static string MessageOf(ExplainedResult outcome)
    {
        IEnumerable<Line> message =
        [
            .. ResultSummary.VerdictOf(outcome.Result, MessageWidth),
            .. FailureLines.Of(outcome, MessageWidth),
            .. outcome.Footnotes.Select(note => new Line(note)),
        ];
        return string.Join('\n', message.Select(line => SafeText.Escape(line.Text)));
    }
}
