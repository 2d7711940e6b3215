using Swarm.Abstractions;
using Swarm.Results;

namespace Swarm.Reports.Tests.Browser;

/// <summary>Runs that never happened, for the page to show.</summary>
internal static class Runs
{
    public static readonly FailureGroup Failure = new()
    {
        Id = "0000abcd",
        Scenario = "Play",
        Step = FailureStep.Run,
        Cause = "The invite never came",
        Message = "The invite never came",
        Cases =
        [
            new FailureCase
            {
                Instance = 1,
                Story = new Story
                {
                    Instance = "Play#1",
                    Bots = ["leader", "member"],
                    Steps =
                    [
                        new StoryStep(1, "leader", StepKind.Request, "game.GroupService/SendGroupInvite") { Message = "to member" },
                        new StoryStep(2, "member", StepKind.Push, "game.GroupInvite"),
                    ],
                },
            },
        ],
    };

    /// <summary>Beside <see cref="SyntheticRun.Call"/> it has a slower call, and a pause that is slower still.</summary>
    public static SyntheticRun Lobby(int seconds = 10) => new()
    {
        Seconds = seconds,
        Others = _ => [Of(OperationKind.Call, "Chat", 80, Outcome.Ok), Of(OperationKind.Scope, "Linger", 5000, Outcome.Ok)],
    };

    public static OperationInterval Of(OperationKind kind, string name, double ms, params IEnumerable<Outcome> outcomes)
    {
        var totals = new OperationTotals();
        foreach (var outcome in outcomes)
        {
            totals.Record(outcome, (long)(ms * 1e6));
        }

        return new OperationInterval("Play", kind, name, IsWarmup: false, totals);
    }
}
