using Microsoft.Extensions.DependencyInjection;
using Swarm.Abstractions;
using Swarm.Agent.Configuration;
using Swarm.Agent.Display;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Agent.Storage;
using Swarm.Bots.Stories;
using Swarm.Core.Exploring;
using Swarm.Core.Failures;
using Swarm.Core.Instances;
using Swarm.Results;

namespace Swarm.Agent.Verbs.Repro;

/// <summary>
/// Runs a stored case again. A race gets several tries: the order in which messages leave can be forced, but not how the backend's own
/// threads then meet, least of all while it is still compiling its code.
/// </summary>
internal sealed class Rerunner(Invocation invocation, StoredCase stored)
{
    public const int MostTries = 50;

    private const int FewestTries = 10;
    private static readonly TimeSpan TimeForTries = TimeSpan.FromSeconds(15);

    public bool IsRace => stored.Case.IsRace || stored.Case.Moves is not null;

    public int Tries { get; private set; }

    /// <summary>The story of the last try, if it passed.</summary>
    public Story? Passed { get; private set; }

    public bool IsReproducedBy(RunResult result) =>
        result.Verdict != Verdict.Invalid && result.Failures.Any(failure => FailureReader.AreAlike(failure, stored.Failure));

    public ExplainedResult Run(BackendSession session, PreparedRun run)
    {
        if (!IsRace)
        {
            return Try(session, run, new ExecutionOptions());
        }

        var began = TimeProvider.System.GetTimestamp();
        var folder = ResultFolder.Create(run.Request.Settings.Get(GeneralSettings.Out), stored.Failure.Scenario);
        var before = Directory.GetFileSystemEntries(folder);
        while (true)
        {
            var outcome = Try(session, run, new ExecutionOptions { Quiet = true, Folder = folder });
            var isOver = Tries == MostTries || (Tries >= FewestTries && TimeProvider.System.GetElapsedTime(began) >= TimeForTries);
            if (isOver || !LoneIteration.HasPassed(outcome.Result))
            {
                ResultSummary.Print(invocation.Terminal, outcome);
                return outcome;
            }

            ResultFolder.Refusing(folder, () => Delete(Directory.GetFileSystemEntries(folder).Except(before)));
        }
    }

    private static void Delete(IEnumerable<string> paths)
    {
        foreach (var path in paths)
        {
            if (Directory.Exists(path))
            {
                Directory.Delete(path, recursive: true);
            }
            else
            {
                File.Delete(path);
            }
        }
    }

    private ExplainedResult Try(BackendSession session, PreparedRun run, ExecutionOptions options)
    {
        (Tries, Passed) = (Tries + 1, null);
        return session.Execute(run, options with { AddServices = AddReplay });
    }

    private void AddReplay(IServiceCollection services)
    {
        var failed = stored.Case;
        services.AddSingleton(RecorderLimits.Full).AddSingleton(new Rerun { LongestPassed = failed.LongestPassed, Passed = Keep });
        if (failed.Draws is { } draws)
        {
            services.AddSingleton(new BlackboardReplay(failed.Story.Instance, draws));
        }

        if (failed.Moves is { } moves)
        {
            services.AddSingleton(
                new Direction(stored.Failure.Scenario) { ScriptOf = instance => instance == failed.Instance ? moves : null });
        }
    }

    private void Keep(Story story)
    {
        if (story.Instance == stored.Case.Story.Instance)
        {
            Passed = story;
        }
    }
}
