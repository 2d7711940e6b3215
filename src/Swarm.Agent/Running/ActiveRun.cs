using Swarm.Agent.Planning;
using Swarm.Agent.Redaction;
using Swarm.Agent.Steering;
using Swarm.Core.Runs;
using Swarm.Results;

namespace Swarm.Agent.Running;

/// <summary>A run under way, as features in the controlling process see it.</summary>
internal sealed class ActiveRun
{
    public required Invocation Invocation { get; init; }

    /// <summary>With its secrets, and with the local backend's addresses as targets if one was started.</summary>
    public required RunRequest Request { get; init; }

    /// <summary>The plan with secrets hidden, as it is in the result.</summary>
    public required RunPlan PublicPlan { get; init; }

    public required Secrets Secrets { get; init; }

    /// <summary>The full path of the result folder, which exists; null for a run that keeps no files.</summary>
    public required string? Folder { get; init; }

    /// <summary>Whether it prints no heading, progress or closing table, as a step of <c>capacity</c> does not.</summary>
    public bool IsQuiet { get; init; }

    /// <summary>Whether its targets are those of a backend that was started for it.</summary>
    public bool HasLocalBackend { get; init; }

    /// <summary>The metrics endpoint of the local backend, if one was started and has one.</summary>
    public Uri? LocalMetrics { get; init; }

    /// <summary>The names on the snapshots to come. Set once the host exists.</summary>
    public IReadOnlyList<string> Agents { get; set; } = [];

    /// <summary>This process's services. Set once the host exists, and null if all instances live elsewhere.</summary>
    public IServiceProvider? Services { get; set; }

    /// <summary>Puts a notice into the result, from any thread. One that comes after the verdict is only printed.</summary>
    public required Action<Notice> Report { get; init; }

    /// <summary>Raises the snapshots and notices that the figures are made of. Set once the host exists.</summary>
    public RunController? Controller { get; set; }

    /// <summary>Set once the host exists, and null for a run that cannot be steered.</summary>
    public Helm? Helm { get; set; }

    /// <summary>What is to be done once the verdict has been printed, or the run refused. Each may block for a bounded time.</summary>
    public List<Action> Afterwards { get; } = [];
}
