using System.Globalization;
using Swarm.Abstractions;

namespace Swarm.Results;

/// <summary>Failures with one cause, and the first of them as the example.</summary>
public sealed record FailureGroup
{
    /// <summary>Eight hex digits that follow from the scenario, step, cause and location, so they are the same on every agent.</summary>
    public required string Id { get; init; }

    /// <summary>In whose code they happened.</summary>
    public required string Scenario { get; init; }

    /// <summary>In which part of the scenario they happened.</summary>
    public required FailureStep Step { get; init; }

    /// <summary>The example's cause in one line. Causes that differ only in ids and numbers are one group.</summary>
    public required string Cause { get; init; }

    /// <summary>The example's whole message.</summary>
    public required string Message { get; init; }

    /// <summary>The scenario's file and line, such as <c>GroupInvite.cs:21</c>, if known.</summary>
    public string? Location { get; init; }

    /// <summary>The example's, if it had one.</summary>
    public string? StackTrace { get; init; }

    /// <summary>The call that failed, if one did, and the scopes that its error went through.</summary>
    public IReadOnlyList<string> Operations { get; init; } = [];

    /// <summary>Whether the example is an assert or a property that did not hold.</summary>
    public bool IsAssert { get; init; }

    /// <summary>How many failures had this cause.</summary>
    public long Count { get; init; } = 1;

    /// <summary>On the run's clock; 0 before it starts.</summary>
    public double FirstSeconds { get; init; }

    /// <summary>When the latest happened, on the run's clock.</summary>
    public double LastSeconds { get; init; }

    /// <summary>The example's instance; -1 in a run hook, and in the group of other causes, which has no example.</summary>
    public int Instance { get; init; }

    /// <summary>The example's iteration; null outside <c>Run</c>.</summary>
    public long? Iteration { get; init; }

    /// <summary>The id of the example's bot, if one was at fault.</summary>
    public string? Bot { get; init; }

    /// <summary>The example's trace, if it was sampled.</summary>
    public string? TraceId { get; init; }

    /// <summary>The first few failures with their stories, the example first. Empty in a snapshot once enough have been sent.</summary>
    public IReadOnlyList<FailureCase> Cases { get; init; } = [];

    /// <summary>In a result: the command that runs the first case again, if one can.</summary>
    public string? Repro { get; init; }

    /// <summary>In a result: whether an error threshold allows these failures.</summary>
    public bool Allowed { get; init; }

    internal static string IdOf(string scenario, FailureStep step, string cause) =>
        ((uint)SeededRandom.Derive(0, $"{scenario}|{step}|{cause}")).ToString("x8", CultureInfo.InvariantCulture);
}

/// <summary>Where a failure happened.</summary>
public enum FailureStep
{
    /// <summary>The hook that runs once, before any load.</summary>
    BeforeRun,

    /// <summary>Counts as one failed iteration.</summary>
    SetUp,

    /// <summary>An iteration.</summary>
    Run,

    /// <summary>A call failed and the scenario went on, without having declared that it expects the error.</summary>
    Call,

    /// <summary>A bot failed while its instance was between iterations.</summary>
    Idle,

    /// <summary>An instance's clean-up.</summary>
    TearDown,

    /// <summary>The hook that runs once, after the load.</summary>
    AfterRun,
}
