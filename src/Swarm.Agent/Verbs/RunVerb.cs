using Swarm.Agent.CommandLine;
using Swarm.Agent.Planning;
using Swarm.Agent.Running;

namespace Swarm.Agent.Verbs;

/// <summary>Runs scenarios, as a test or as load.</summary>
internal sealed class RunVerb : Verb
{
    public override string Name => "run";

    public override string Description => "Run a scenario: once, as an end-to-end test, or under load.";

    public override IReadOnlyList<string> Examples =>
    [
        "run Ping --rate 200/s -d 30s --threshold \"Ping p99 < 100ms\"",
        "run GroupInvite",
        "run GroupInvite -u 500 -d 30s --target ws://localhost:5000/ws",
        "run Ping --stage 30s:100 --stage 1m:100 --stage 10s:0",
        "run Ping:3 GroupInvite:1 -u 100 -d 1m --env staging",
    ];

    public override VerbArguments Arguments =>
        new("SCENARIO[:WEIGHT]...", "One scenario, or a mix that shares the load by weight.", Min: 0);

    public override bool RunsScenarios => true;

    public override bool TakesLoad => true;

    public override int Run(Invocation invocation)
    {
        var run = Planner.Plan(invocation);
        using var session = BackendSession.Open(invocation, run);
        return session.Execute(run, new ExecutionOptions { IsSteerable = true }).ExitCode;
    }
}
