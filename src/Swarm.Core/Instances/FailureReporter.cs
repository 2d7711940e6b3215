using Swarm.Abstractions;
using Swarm.Bots.Stories;
using Swarm.Core.Exploring;
using Swarm.Core.Failures;
using Swarm.Results;

namespace Swarm.Core.Instances;

/// <summary>Tells the run of one instance's failures, each with where it happened and, for the first few of a cause, its story.</summary>
/// <param name="scenario">The instance's scenario.</param>
/// <param name="context">The instance.</param>
/// <param name="observer">Has its call errors and its flight recorder.</param>
/// <param name="latest">Its present step, or else its last.</param>
internal sealed class FailureReporter(ScenarioRun scenario, InstanceContext context, InstanceObserver observer, Step? latest)
{
    private const int MaxLabelLength = 60;

    private AgentRun Agent => scenario.Agent;

    /// <summary>Reports a step's failure, if it has one, and the call errors that the scenario caught.</summary>
    public void ReportAll(FailureStep step, Exception? failure, BotContext? bot)
    {
        var (cause, caught) = observer.CallErrors?.Take(failure) ?? (null, []);
        if (failure is not null)
        {
            Report(step, failure, cause, bot);
        }

        foreach (var call in caught)
        {
            Report(FailureStep.Call, call.Error, call);
        }
    }

    public void Report(FailureStep step, Exception error, CallError? call, BotContext? bot = null)
    {
        if (error is FeedException { IsFinal: true })
        {
            // Every later iteration would fail in the same way, as fast as it could.
            Agent.Notify(new Notice(NoticeKind.Failed, error.Message, StopsRun: true));
        }

        var failure = Describe(step, error, call, bot, Agent.Failures.TryReserveCase);
        scenario.Direction?.Failed?.Invoke(failure, Played());
        Agent.Fail(failure);
    }

    /// <summary>The failure of an iteration that may yet turn out not to have failed. Its story is told now, while it is at hand.</summary>
    public FailureGroup DescribeUndecided(Exception error) => Describe(FailureStep.Run, error, call: null, bot: null, static _ => true);

    private FailureGroup Describe(FailureStep step, Exception error, CallError? call, BotContext? bot, Func<string, bool> needsCase)
    {
        observer.Recorder.LearnSecrets();
        var failure = FailureReader.Read(scenario.Name, scenario.Factory.Type, step, error, call, Redact);
        var seconds = Agent.Clock.ElapsedAt(Agent.Clock.Now).TotalSeconds;
        return failure with
        {
            FirstSeconds = seconds,
            LastSeconds = seconds,
            Instance = context.Instance,
            Iteration = context.Iteration < 0 ? null : context.Iteration,
            Bot = bot?.Id ?? failure.Bot,
            TraceId = latest?.Activity is { Recorded: true } sampled ? sampled.TraceId.ToHexString() : null,
            Cases = needsCase(failure.Id) ? [MakeCase(failure, bot)] : [],
        };
    }

    private string Redact(string text) => Agent.Options.Redact(observer.Secrets.Hide(text));

    private MoveScript Played()
    {
        var steps = context.LatestIteration is null ? [] : context.UsedExplorer?.Played.Steps ?? [];
        return new MoveScript(
            [.. steps.Select(step => step with { Arguments = [.. step.Arguments.Select(Redact)] })],
            scenario.SeedOf(FailureStep.SetUp, context.Instance, 0),
            scenario.SeedOf(FailureStep.Run, context.Instance, context.LatestIteration ?? 0))
        {
            Bots = context.UsedExplorer?.Played.Cast?.Keys,
        };
    }

    private MoveArgument Redact(MoveArgument argument) =>
        argument.Label is { } label ? argument with { Label = BoundedText.Cut(Redact(label), MaxLabelLength) } : argument;

    private FailureCase MakeCase(FailureGroup failure, BotContext? bot)
    {
        var at = (failure.Step == FailureStep.Idle ? null : latest?.End) ?? Agent.Clock.Now;
        var start = latest?.Start ?? at;
        var text = failure.Location is null ? failure.Message : $"{failure.Message} ({failure.Location})";
        return new FailureCase
        {
            Instance = context.Instance,
            Iteration = context.Iteration < 0 ? null : context.Iteration,
            Story = observer.Recorder.Tell(context.Name, new StoryFailure(text, at, bot), Agent.Options.Redact),
            Moves = context.UsedExplorer?.Played is { Count: > 0 and <= PlayedMoves.MaxSteps } ? Played() : null,
            Draws = context.UsedBlackboard?.Draws,
            FailedAfter = context.Time.GetElapsedTime(start, at),
            StoppingAfter = context.StoppingSince is { } since ? context.Time.GetElapsedTime(start, Math.Max(start, since)) : null,
        };
    }
}
