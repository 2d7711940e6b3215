using Swarm.Agent.CommandLine;
using Swarm.Agent.Configuration;
using Swarm.Agent.Planning;
using Swarm.Agent.Steering;
using Swarm.Results;
using static Swarm.Agent.Steering.SteeringSettings;

namespace Swarm.Agent.Verbs;

/// <summary><c>steer DIR</c>. It exits with 0 once the run has taken the change, and with 2 if it has not.</summary>
internal sealed class SteerVerb : Verb
{
    public override string Name => "steer";

    public override string Description => "Change the load of a run that is going on, add a note to its timeline, or stop it.";

    public override IReadOnlyList<string> Examples =>
    [
        "steer rehearsal --rate 100/s",
        "steer rehearsal --instances 500",
        "steer rehearsal --hold --note \"the second shard is up\"",
        "steer rehearsal --stop",
    ];

    public override VerbArguments Arguments => new("DIR", "The folder that the run is writing to.", 1, 1);

    public override IReadOnlyList<Setting> Flags => [Rate, Instances, Hold, Scenario, Note, Stop];

    public override int Run(Invocation invocation)
    {
        // Flags only: the SWARM_RATE that started the run may still be set in this shell, and must not undo a change.
        var flags = invocation.Flags;
        var request = new SteeringRequest
        {
            Rate = flags.Of(Rate).LastOrDefault()?.Text,
            Instances = flags.Of(Instances).LastOrDefault()?.Text,
            Hold = flags.Get(Hold),
            Scenario = flags.Get(Scenario),
            Note = flags.Get(Note),
            Stop = flags.Get(Stop),
        };
        var answer = SteeringClient.Ask(invocation.Arguments[0], request, invocation.Interrupted).GetAwaiter().GetResult();
        invocation.Terminal.WriteWrapped(answer.IsDone ? SafeText.Escape(answer.Text) : throw new UsageException(answer.Text));
        return 0;
    }
}
