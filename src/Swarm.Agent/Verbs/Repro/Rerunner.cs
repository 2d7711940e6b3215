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
    public const int MaxTries = 50;

    private const int MinTries = 10;
    private const int MaxUnpassedTries = 8;
    private static readonly TimeSpan TimeForTries = TimeSpan.FromSeconds(15);

    private readonly Direction _direction =
        new(stored.Failure.Scenario) { ScriptOf = instance => instance == stored.Case.Instance ? stored.Case.Moves : null };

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

        var folder = new TryFolder(ResultFolder.Create(run.Request.Settings.Get(GeneralSettings.Out), stored.Failure.Scenario));
        var outcome = TryUntilReproduced(session, run, folder);
        folder.Close();
        ResultSummary.Print(invocation.Terminal, outcome);
        return outcome;
    }

    // One race can be lost in several ways, so another failure does not end the tries. Nor may later tries that pass hide it.
    private ExplainedResult TryUntilReproduced(BackendSession session, PreparedRun run, TryFolder folder)
    {
        ExplainedResult? otherFailure = null;
        for (var (spent, unpassed) = (TimeSpan.Zero, 0); ;)
        {
            var outcome = Try(session, run, new ExecutionOptions { Quiet = true, Folder = folder.FullPath });
            var result = outcome.Result;
            if (IsReproducedBy(result) || result.Verdict == Verdict.Interrupted)
            {
                return outcome;
            }

            // Only the iterations' own time counts. By the clock, a busy machine would get the fewest tries, and it needs the most.
            spent += LoneIteration.LengthOf(result);
            unpassed += LoneIteration.HasPassed(result) ? 0 : 1;
            if (Tries == MaxTries || unpassed == MaxUnpassedTries || (Tries >= MinTries && spent >= TimeForTries))
            {
                if (otherFailure is not null)
                {
                    folder.Restore();
                    Passed = null;
                }

                return otherFailure ?? outcome;
            }

            if (otherFailure is null && result is { Verdict: Verdict.Failed, Failures.Count: > 0 })
            {
                otherFailure = outcome;
                folder.SetAside();
            }

            folder.Clear();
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

        if (failed.Moves is not null)
        {
            services.AddSingleton(_direction);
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
