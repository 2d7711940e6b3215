using Microsoft.Extensions.DependencyInjection;

namespace Swarm.Agent.Running;

/// <summary>How one run is shown and kept.</summary>
internal sealed record ExecutionOptions
{
    /// <summary>Prints no heading, progress or closing table.</summary>
    public bool Quiet { get; init; }

    /// <summary>False for a run whose load another verb relies on, such as a step of <c>capacity</c>.</summary>
    public bool IsSteerable { get; init; }

    /// <summary>False for a trial run that leaves no files.</summary>
    public bool KeepsFiles { get; init; } = true;

    /// <summary>Where the files go. Null means <c>--out</c>, or else a new folder under <c>swarm-results</c>.</summary>
    public string? Folder { get; init; }

    /// <summary>Registers services for this run alone, after the features have. They do not reach remote agents.</summary>
    public Action<IServiceCollection>? AddServices { get; init; }
}
