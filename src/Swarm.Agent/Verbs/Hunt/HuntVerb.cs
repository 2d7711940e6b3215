using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Faults;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;
using Swarm.Agent.Verbs.Repro;
using Swarm.Results;

namespace Swarm.Agent.Verbs.Hunt;

/// <summary>Looks for an order of messages under which a scenario fails.</summary>
internal sealed class HuntVerb : Verb
{
    private static readonly Setting<TimeSpan?> MaxDelay = new("max-delay", "TIME", "The longest delay of one message (50ms).", text =>
        FaultSettings.ParseDelay(text) is { TotalMilliseconds: >= 1 } delay
            ? delay
            : throw new FormatException($"\"{text}\" is less than 1ms."));

    public override string Name => "hunt";

    public override string Description => "Run a scenario under many seeds and small delays until it fails, and print the order.";

    public override IReadOnlyList<string> Examples =>
        ["hunt InviteNewcomer --set Server:LostPushBug=true", "hunt GroupByTickets --partners 3 --time-limit 2m --max-delay 200ms"];

    public override VerbArguments Arguments => new("SCENARIO", "An ordinary scenario that checks its outcome.", 1, 1);

    public override IReadOnlyList<Setting> Flags => [SearchTime.Limit, MaxDelay, LoneIteration.Partners];

    public override bool RunsScenarios => true;

    public override int Run(Invocation invocation)
    {
        var instances = 1 + (invocation.Settings.Get(LoneIteration.Partners) ?? 0);
        var run = Planner.Plan(invocation, new LoopingPlan(instances) { Iterations = instances })
            .With(planned => LoneIteration.Of(planned, invocation.App));
        var request = run.Request;
        if (Array.Find<Setting>([FaultSettings.Delays, FaultSettings.Holds], request.Settings.Has) is { } own)
        {
            throw new UsageException($"hunt picks its own delays and holds. Remove {own.Flag}, or give it to run.");
        }

        using var session = BackendSession.Open(invocation, run);
        var maxDelay = invocation.Settings.Get(MaxDelay) ?? TimeSpan.FromMilliseconds(50);
        var hunt = new Hunter(new Trials(invocation, session, run, maxDelay), invocation, TimeProvider.System)
        {
            Scenario = request.Plan.Scenarios[0].Name,
            FirstSeed = request.Plan.Seed,
            TimeLimit = SearchTime.Of(invocation.Settings),
            MaxDelay = maxDelay,
        };
        return (int)hunt.Run();
    }
}
