namespace Swarm;

/// <summary>The scenario's default load plan, used when none is given. Values are written as on the command line.</summary>
[AttributeUsage(AttributeTargets.Class)]
public sealed class LoadAttribute : Attribute
{
    /// <summary>How many instances loop; with a <see cref="Rate"/>, the most that may be alive. 0 leaves it unset.</summary>
    public int Instances { get; set; }

    /// <summary>How many iterations to start in all. 0 leaves it unset.</summary>
    public long Iterations { get; set; }

    /// <summary>How long to go on starting iterations, such as <c>30s</c>.</summary>
    public string? Duration { get; set; }

    /// <summary>How often to start one, such as <c>200/s</c>.</summary>
    public string? Rate { get; set; }

    /// <summary>Whether starts at a rate come at random, as players do, rather than evenly.</summary>
    public bool Poisson { get; set; }

    /// <summary>Ramps, such as <c>30s:100</c> or <c>1m:50/s</c>.</summary>
    public string[]? Stages { get; set; }

    /// <summary>The name of a shape that was added with <c>SwarmApp.AddLoadShape</c>. It takes the place of a rate and stages.</summary>
    public string? Shape { get; set; }

    /// <summary>A time before the duration that is reported apart.</summary>
    public string? Warmup { get; set; }

    /// <summary>How long running iterations may go on once starts have ended. The default is <c>30s</c>.</summary>
    public string? Grace { get; set; }

    /// <summary>Stops the run once this many errors have happened. 0 leaves it unset.</summary>
    public long MaxErrors { get; set; }
}
